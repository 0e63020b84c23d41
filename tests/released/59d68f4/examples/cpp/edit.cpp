// Edits design.json with the model that GARZONE_MODEL names.
#include <garzone.hpp>
#include <iostream>

int main() {
  auto document = garzone::Document::open("design.json");
  std::cout << garzone::Agent(document).run("Add a primary button").text() << '\n';
  document.save();
}
