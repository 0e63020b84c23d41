// The example editor on a real X server, with the model that GARZONE_MODEL names. Keys and clicks come from xdotool.
// Usage: live FOLDER_FOR_SCREENSHOTS
#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QScreen>
#include <QTimer>

#include "app.hpp"

namespace {

constexpr int patienceMs = 20 * 60 * 1000;

void xdotool(const QStringList &arguments) {
  QProcess process;
  process.start("xdotool", arguments);
  CHECK(QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, 60'000) && process.exitCode() == 0);
}

void click(App &app, int layer) {
  const QPoint point = app.canvas.mapToGlobal(app.middleOf(layer));
  xdotool({"mousemove", QString::number(point.x()), QString::number(point.y()), "click", "1"});
  CHECK(QTest::qWaitFor([&] { return app.document.selection() == layer; }));
}

// Meanwhile a timer asks to run every 10 ms. Its longest gap is how long the UI thread was kept from the user.
void ask(App &app, const QString &request) {
  xdotool({"key", "ctrl+k", "ctrl+a"});
  xdotool({"type", request});
  QElapsedTimer whole, gap;
  qint64 longest = 0;
  bool hasStarted = false;
  QEventLoop loop;
  QTimer timer;
  timer.callOnTimeout([&] {
    longest = qMax(longest, gap.restart());
    if (hasStarted && !app.isWorking()) loop.quit();
    CHECK(whole.elapsed() < patienceMs);
  });
  QObject::connect(&app.assistant, &Assistant::changed, &timer, [&] { hasStarted = true; });
  QProcess enter;
  enter.start("xdotool", {"key", "Return"});
  timer.start(10);
  whole.start();
  gap.start();
  loop.exec();
  CHECK(enter.state() == QProcess::NotRunning || enter.waitForFinished());
  printf("> %s\n%s\n%lld ms, and the timer's longest gap was %lld ms\n", qPrintable(request), app.words().c_str(),
         whole.elapsed(), longest);
  fflush(stdout);
  CHECK(longest < 250);
}

} // namespace

int main(int argc, char **argv) {
  qputenv("QT_QPA_PLATFORM", "xcb");
  QApplication application(argc, argv);
  CHECK(argc == 2 && QDir().mkpath(argv[1]));
  App app;
  const auto shoot = [&](const QString &name) {
    QTest::qWait(300);
    CHECK(app.window.screen()->grabWindow(app.window.winId()).save(QDir(argv[1]).filePath(name + ".png")));
  };
  shoot("1-start");

  const QString text = "Starter for small teams";
  click(app, title);
  ask(app, "Change the text to \"" + text + "\"");
  shoot("2-review");
  CHECK_HAS(app.words(), "Title: It sticks out of");
  CHECK(app.isUntouched());

  xdotool({"key", "Return"});
  CHECK(QTest::qWaitFor([&] { return app.document.scene().at(title).text == text; }));
  shoot("3-accepted");
  xdotool({"key", "ctrl+z"});
  CHECK(QTest::qWaitFor([&] { return app.isUntouched(); }) && app.document.undoStack().count() == 1);
  shoot("4-undone");

  click(app, price);
  ask(app, "Set its color to #d02020");
  shoot("5-question");
  CHECK(app.isUntouched() && app.button("accent-danger"));
}
