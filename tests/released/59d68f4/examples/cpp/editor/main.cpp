// A small editor with its own scene graph, integer ids and undo stack. It uses the model that GARZONE_MODEL names.
//
//   editor "Change the title to Pro" undo "Add a button"     Ctrl-C cancels
//   editor                                                    checks the editor's port, with no model

#include <csignal>
#include <iostream>

#include "assistant.hpp"

namespace {
const garzone::Cancel interrupt;
}

int main(int count, char **arguments) try {
  Canvas canvas;
  if (count == 1) {
    ScenePort port(canvas);
    std::cout << garzone::check_port(port) << '\n';
    return 0;
  }

  std::signal(SIGINT, [](int) { interrupt.request(); });
  Assistant assistant(canvas, garzone::Provider());
  assistant.show_text = [](std::string_view text) { std::cout << text << std::flush; };
  assistant.show_preview = [](const Scene &preview) { std::cout << "\nPreview:\n" << preview.draw(); };
  for (const std::string &request : std::vector<std::string>(arguments + 1, arguments + count)) {
    if (request == "undo") {
      assistant.undo();
    } else if (const auto response = assistant.ask(request, interrupt); response.outcome() == garzone::Outcome::asked) {
      std::cout << "\nNothing was changed: " << response.to_json();
    }
    std::cout << "\nDocument, with " << canvas.undo_stack.size() << " to undo:\n" << canvas.scene.draw();
  }
} catch (const garzone::Error &error) {
  std::cerr << error.kind() << ": " << error.what() << '\n';
  return 1;
}
