// The example editor as a host. With the argument `live`, it asks the model that GARZONE_MODEL names.
#include <thread>

#include "assistant.hpp"
#include "check.hpp"

namespace {

garzone::Provider restyle() {
  return garzone::Provider::scripted(R"([
    {"calls": [
      {"name": "setProp", "arguments": {"nodeIds": ["2"], "props": {"padding": "8px 16px"}}},
      {"name": "duplicateNode", "arguments": {"nodeId": "2", "overrides": {"3": {"color": "text-primary"}}}}]},
    {"text": "Restyled."}])");
}

void its_port_conforms() {
  Canvas canvas;
  ScenePort port(canvas);
  const std::string report = garzone::check_port(port);
  CHECK_HAS(report, R"("ok":true,"restored":true,"problems":[],"skipped":[{"check":"instance")");
  CHECK(canvas.scene.draw() == Scene::sample().draw());
}

void it_previews_on_the_ui_thread_and_then_makes_one_undo_step() {
  Canvas canvas;
  Assistant assistant(canvas, restyle());
  std::string last_preview;
  assistant.show_preview = [&, ui = std::this_thread::get_id()](const Scene &preview) {
    CHECK(std::this_thread::get_id() == ui && canvas.undo_stack.empty());
    last_preview = preview.draw();
  };
  CHECK(assistant.ask("Restyle").outcome() == garzone::Outcome::committed);
  CHECK(canvas.scene.draw() == last_preview && canvas.undo_stack.size() == 1);
  CHECK_HAS(last_preview, "frame 101 name=Card paper=var(--surface-raised) top=8 right=16 bottom=8 left=16");
  CHECK(canvas.scene.swatches.at(*canvas.scene.at(102).ink)[3] == 1);
  CHECK(assistant.undo() && canvas.scene.draw() == Scene::sample().draw());
}

void cancelling_from_the_ui_leaves_the_scene() {
  Canvas canvas;
  Assistant assistant(canvas, restyle());
  const garzone::Cancel cancel;
  assistant.show_preview = [&](const Scene &) { cancel.request(); };
  CHECK(thrown_by([&] { assistant.ask("Restyle", cancel); }).status() == GARZONE_ERROR_CANCELLED);
  CHECK(canvas.undo_stack.empty() && canvas.scene.draw() == Scene::sample().draw());
}

void what_the_user_types_meanwhile_is_a_conflict() {
  Canvas canvas;
  Assistant assistant(canvas, restyle());
  assistant.show_text = [&](std::string_view) { canvas.scene.at(2).inset_top = 4; };
  CHECK(thrown_by([&] { assistant.ask("Restyle"); }).status() == GARZONE_ERROR_CONFLICT);
  CHECK(canvas.undo_stack.empty() && canvas.scene.at(2).inset_top == 4);
}

void the_model_is_told_of_a_locked_layer() {
  Canvas canvas;
  canvas.scene.at(2).locked = true;
  const garzone::Provider provider = restyle();
  CHECK(Assistant(canvas, provider).ask("Restyle").outcome() == garzone::Outcome::asked);
  CHECK(canvas.undo_stack.empty());
  CHECK_HAS(provider.requests(), "the layer is locked");
}

void a_real_model_edits_the_scene() {
  Canvas canvas;
  canvas.selection = {3};
  const auto response = Assistant(canvas, garzone::Provider()).ask("Change the text of the title to \"Pro\".");
  std::printf("%s\n%s", response.to_json().c_str(), canvas.scene.draw().c_str());
  std::fflush(stdout);
  CHECK(canvas.undo_stack.size() == 1 && canvas.scene.at(3).caption == "Pro");
}

} // namespace

int main(int count, char **arguments) {
  if (count == 2 && !strcmp(arguments[1], "live")) return RUN(a_real_model_edits_the_scene);
  RUN(its_port_conforms);
  RUN(it_previews_on_the_ui_thread_and_then_makes_one_undo_step);
  RUN(cancelling_from_the_ui_leaves_the_scene);
  RUN(what_the_user_types_meanwhile_is_a_conflict);
  RUN(the_model_is_told_of_a_locked_layer);
}
