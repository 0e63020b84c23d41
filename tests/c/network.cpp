// Providers over a real socket, with the threads, signals and forks of a real host.
#ifndef _WIN32
#include <sys/wait.h>
#endif

#include <csignal>
#include <future>

#include "server.hpp"

using namespace std::chrono_literals;

namespace {

const char *const hello = R"([{"role": "user", "content": "Hello"}])";

std::string silence(const std::string &) { return ""; }

void one_turn_streams_and_runs_no_tool() {
  const Server server([](const std::string &request) {
    CHECK_HAS(request, "Bearer sk-test-secret");
    CHECK_HAS(request, "swapToken");
    return Server::say("Hi there");
  });
  std::string heard;
  const auto listener = [&](const garzone::Event &event) { heard += event.text(); };
  CHECK_HAS(server.provider().turn(hello, garzone::tool_specs(), listener), R"("content":"Hi there")");
  CHECK(heard == "Hi there");
}

void the_proxy_option_carries_a_turn() {
  const Server proxy([](const std::string &request) {
    CHECK_HAS(request, "POST http://models.test/v1/chat/completions ");
    return Server::say("Hi there");
  });
  const std::string options = R"({"apiKey": "", "baseUrl": "http://models.test/v1", "proxy": ")" + proxy.url() + "\"}";
  CHECK_HAS(garzone::Provider("compatible/test", options).turn(hello), "Hi there");
}

void an_error_has_its_kind_and_no_key() {
  const Server server(
      [](auto &) { return Server::reply("401 No", R"({"error": {"message": "bad sk-test-secret"}})"); });
  const garzone::Error error = thrown_by([&] { server.provider().turn(hello); });
  CHECK(error.status() == GARZONE_ERROR_AUTH && !strcmp(error.kind(), "auth"));
  CHECK(!strstr(error.what(), "sk-test-secret"));
}

void a_retry_is_heard_and_an_error_has_the_usage() {
  const Server server([](const std::string &request) {
    CHECK_HAS(request, R"("reasoning_effort":"low")");
    return Server::reply("200 OK", R"(data: {"usage": {"prompt_tokens": 7}, "error": {"code": 503}})");
  });
  const garzone::Provider provider("compatible/test",
                                   R"({"effort": "low", "maxRetries": 1, "baseUrl": ")" + server.url() + "\"}");
  std::string heard;
  const auto listener = [&](const garzone::Event &event) { heard += event.json(); };
  const garzone::Error error = thrown_by([&] { provider.turn(hello, {}, listener); });
  CHECK_HAS(heard, R"({"type":"retry","attempt":1,)");
  CHECK_HAS(error.usage(), R"("input":14)");
}

void a_stalled_agent_is_busy_and_can_be_cancelled_from_another_thread() {
  const Server server(silence);
  auto document = garzone::Document::parse(PAGE);
  garzone::Agent agent(document, server.provider());
  const garzone::RunOptions options{{}, garzone::Conversation(), garzone::Cancel(), {}};
  auto run = std::async(std::launch::async, [&] { return agent.run("Hello", options); });
  server.await_request();
  CHECK(thrown_by([&] { agent.run("Hello again"); }).status() == GARZONE_ERROR_BUSY);
  CHECK(thrown_by([&] { options.conversation->to_json(); }).status() == GARZONE_ERROR_BUSY);
  CHECK_HAS(document.tree(), "Old");
  options.cancel->request();
  CHECK(thrown_by([&] { run.get(); }).status() == GARZONE_ERROR_CANCELLED);
}

void a_turn_can_be_cancelled_in_the_middle_of_its_stream() {
  const Server server([](auto &) {
    return std::string("HTTP/1.1 200 OK\r\n\r\n") + R"(data: {"choices": [{"delta": {"content": "Hi"}}]})" + "\n\n";
  });
  const garzone::Cancel cancel;
  std::promise<std::string> heard;
  const auto listener = [&](const garzone::Event &event) { heard.set_value(std::string(event.text())); };
  auto turn = std::async(std::launch::async, [&] { return server.provider().turn(hello, {}, listener, cancel); });
  CHECK(heard.get_future().get() == "Hi");
  CHECK(turn.wait_for(100ms) == std::future_status::timeout);
  cancel.request();
  CHECK(thrown_by([&] { turn.get(); }).status() == GARZONE_ERROR_CANCELLED);
}

void threads_share_one_provider() {
  // Nobody is answered until all have asked, so this ends only if they run side by side.
  std::atomic<int> waiting{0};
  const Server server([&](auto &) {
    for (waiting++; waiting < 4;) std::this_thread::sleep_for(1ms);
    return Server::say("Hi");
  });
  const garzone::Provider provider = server.provider();
  const auto document = garzone::Document::parse(PAGE);
  std::vector<std::future<std::string>> runs;
  for (int i = 0; i < 4; i++)
    runs.push_back(std::async(std::launch::async, [&] { return garzone::Agent(document, provider).run("Hi").text(); }));
  for (auto &run : runs) CHECK(run.get() == "Hi");
}

#ifndef _WIN32
void ctrl_c_can_cancel() {
  static const garzone::Cancel cancel;
  std::signal(SIGINT, [](int) { cancel.request(); });
  const Server server([main = pthread_self()](auto &) { return pthread_kill(main, SIGINT), std::string(); });
  CHECK(thrown_by([&] { server.provider().turn(hello, {}, {}, cancel); }).status() == GARZONE_ERROR_CANCELLED);
  std::signal(SIGINT, SIG_DFL);
}

// Rust programs ignore SIGPIPE, but a C host dies of it.
void a_server_that_hangs_up_raises_no_signal() {
  std::signal(SIGPIPE, SIG_DFL);
  Server server(silence);
  server.hangs_up = true;
  const std::string large = R"([{"role": "user", "content": ")" + std::string(4 << 20, 'a') + "\"}]";
  CHECK(thrown_by([&] { server.provider().turn(large); }).status() == GARZONE_ERROR_NETWORK);
}

template <class Body> void in_child(Body body) {
  const pid_t child = fork();
  if (child == 0) alarm(30), body(), _exit(0);
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

void an_idle_provider_survives_a_fork_and_shares_no_socket() {
  const Server server([](auto &) { return Server::say("Hi"); });
  const garzone::Provider provider = server.provider();
  provider.turn(hello);
  in_child([&] { CHECK_HAS(provider.turn(hello), "Hi"); });
  CHECK_HAS(provider.turn(hello), "Hi");
  CHECK(server.connections == 2);
}
#endif

// This one is last: the process ends while the thread is still in its turn.
void the_process_can_exit_during_a_turn() {
  static const Server *server = new Server(silence);
  std::thread([] { server->provider().turn(hello); }).detach();
  server->await_request();
}

} // namespace

int main() {
  RUN(one_turn_streams_and_runs_no_tool);
  RUN(the_proxy_option_carries_a_turn);
  RUN(an_error_has_its_kind_and_no_key);
  RUN(a_retry_is_heard_and_an_error_has_the_usage);
  RUN(a_stalled_agent_is_busy_and_can_be_cancelled_from_another_thread);
  RUN(a_turn_can_be_cancelled_in_the_middle_of_its_stream);
  RUN(threads_share_one_provider);
#ifndef _WIN32
  RUN(ctrl_c_can_cancel);
  RUN(a_server_that_hangs_up_raises_no_signal);
  RUN(an_idle_provider_survives_a_fork_and_shares_no_socket);
#endif
  RUN(the_process_can_exit_during_a_turn);
}
