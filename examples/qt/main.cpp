// A small design editor with an assistant. It uses the model that GARZONE_MODEL names.
#include <QApplication>

#include "window.h"

int main(int argc, char **argv) {
  QApplication application(argc, argv);
  Document document;
  Assistant assistant(document);
  Window window(document, assistant);
  window.show();
  return application.exec();
}
