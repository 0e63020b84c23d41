// A provider on loopback that speaks Chat Completions.
#pragma once

#ifdef _WIN32
#define NOMINMAX 1
#include <ws2tcpip.h>
enum { SHUT_RDWR = SD_BOTH, MSG_NOSIGNAL = 0 };
inline WSADATA winsock;
inline const int winsock_started = WSAStartup(MAKEWORD(2, 2), &winsock);
#else
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>
inline int closesocket(int socket) { return close(socket); }
#endif

#include <atomic>
#include <mutex>
#include <thread>

#include "check.hpp"

class Server {
public:
  // Gives the whole HTTP reply to a request, or nothing to stay silent.
  using Handler = std::function<std::string(const std::string &request)>;

  std::atomic<int> connections{0}, requests{0};
  std::atomic<bool> hangs_up{false};

  explicit Server(Handler handler) : handler_(std::move(handler)), listener_(new_socket()) {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address_;
    CHECK(!bind(listener_, address(), size) && !listen(listener_, 16) && !getsockname(listener_, address(), &size));
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port)) + "/v1";
    acceptor_ = std::thread([this] {
      for (int peer; (peer = static_cast<int>(accept(listener_, nullptr, nullptr))) >= 0 && !stopped_;) {
        connections++;
        if (hangs_up)
          closesocket(peer);
        else
          peers_.emplace_back(peer, std::thread(&Server::serve, this, peer));
      }
    });
  }

  ~Server() {
    // Only a connection ends the wait for one on every system.
    stopped_ = true;
    const int last = new_socket();
    connect(last, address(), sizeof address_);
    acceptor_.join();
    closesocket(last);
    for (auto &[peer, thread] : peers_) shutdown(peer, SHUT_RDWR), thread.join(), closesocket(peer);
    closesocket(listener_);
  }

  const std::string &url() const { return url_; }

  garzone::Provider provider() const {
    return garzone::Provider("compatible/test",
                             R"({"apiKey": "sk-test-secret", "maxRetries": 0, "baseUrl": ")" + url_ + "\"}");
  }

  void await_request() const {
    while (!requests) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  static std::string reply(const std::string &status, const std::string &body) {
    return "HTTP/1.1 " + status + "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  }

  static std::string turn(const std::string &delta, const std::string &finish) {
    const std::string choice = R"({"delta": )" + delta + R"(, "finish_reason": ")" + finish + "\"}";
    return reply("200 OK", R"(data: {"choices": [)" + choice + "]}\n\ndata: [DONE]\n\n");
  }

  static std::string say(const std::string &text) { return turn(R"({"content": ")" + text + "\"}", "stop"); }

private:
  static int new_socket() { return static_cast<int>(socket(AF_INET, SOCK_STREAM, 0)); }

  sockaddr *address() { return reinterpret_cast<sockaddr *>(&address_); }

  void serve(int peer) {
    std::string received;
    char buffer[1 << 16];
    for (long length; (length = recv(peer, buffer, sizeof buffer, 0)) > 0;) {
      received.append(buffer, static_cast<size_t>(length));
      const size_t head = received.find("\r\n\r\n");
      if (head == std::string::npos) continue;
      const char *field = strstr(received.c_str(), "content-length:");
      if (received.size() < head + 4 + std::strtoul(field + 15, nullptr, 10)) continue;
      const std::string answer = handler_(std::exchange(received, {}));
      requests++;
      send(peer, answer.data(), static_cast<int>(answer.size()), MSG_NOSIGNAL);
    }
  }

  Handler handler_;
  int listener_;
  sockaddr_in address_{};
  std::atomic<bool> stopped_{false};
  std::string url_;
  std::thread acceptor_;
  std::vector<std::pair<int, std::thread>> peers_;
};
