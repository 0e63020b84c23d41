// The example editor as a host, driven through its widgets with scripted turns.
#include <QFontMetricsF>
#include <QSemaphore>

#include "app.hpp"

namespace {

const std::string restyle = R"({"calls": [
  {"name": "setProp", "arguments": {"nodeIds": ["2"], "props": {"padding": "8px 16px", "background": "surface-highlight"}}},
  {"name": "duplicateNode", "arguments": {"nodeId": "4", "overrides": {"4": {"color": "accent-success"}}}}]})";
const std::string done = R"({"text": "<b>Done</b>."})";

std::string set(int id, const std::string &props) {
  return R"({"calls": [{"name": "setProp", "arguments": {"nodeIds": [)" + std::to_string(id) + R"(], "props": )" +
         props + "}}]}";
}

garzone::Provider script(std::initializer_list<std::string> turns) {
  std::string list;
  for (const std::string &turn : turns) list += (list.empty() ? "[" : ",") + turn;
  return garzone::Provider::scripted(list + "]");
}

// A model that is silent in each turn until `turns` lets it speak.
garzone::Provider heldBack(const garzone::Provider &model, QSemaphore &turns) {
  return garzone::Provider::from_driver([model, &turns](std::string_view request, const garzone::Stream &stream) {
    while (!turns.tryAcquire(1, 5)) stream({});
    return model.turn(toJson(fromJson(request)["messages"].toArray()));
  });
}

void press(Qt::Key key, Qt::KeyboardModifier modifier = Qt::NoModifier) {
  QTest::keyClick(QApplication::focusWidget(), key, modifier);
}

void start(const QString &request) {
  press(Qt::Key_K, Qt::ControlModifier);
  press(Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(QApplication::focusWidget(), request);
  press(Qt::Key_Return);
}

void finish(App &app) {
  CHECK(QTest::qWaitFor([&] { return !app.isWorking(); }, 30'000));
  QCoreApplication::processEvents(); // New widgets are shown from the event loop.
}

void ask(App &app, const QString &request) {
  start(request);
  CHECK(app.isWorking());
  finish(app);
}

void its_port_conforms() {
  Document document;
  Port port(document);
  const std::string report = garzone::check_port(port);
  CHECK_HAS(report, R"("ok":true,"restored":true,"problems":[],"skipped":[{"check":"instance")");
  CHECK_HAS(report, R"("values","measure","render","restored"])");
  CHECK(dump(document.scene()) == dump(Scene::sample()));
}

void it_previews_while_the_model_works_and_one_undo_takes_all_back() {
  QSemaphore turns(1);
  App app(heldBack(script({restyle, done}), turns));
  start("Restyle");
  CHECK(QTest::qWaitFor([&] { return app.canvas.shown().at(card).children.size() == 4; }, 30'000));
  const QPoint inCard(200, 32);
  CHECK(app.canvas.grab().toImage().pixelColor(inCard) == QColor(0xfff3cf));
  CHECK(app.isWorking() && app.isUntouched() && !app.button("Accept"));
  turns.release();
  finish(app);
  const std::string previewed = dump(app.canvas.shown());
  CHECK_HAS(previewed, R"("paddingBottom":8,"paddingLeft":16)");
  CHECK_HAS(previewed, R"j(12{"color":"var(--accent-success)","name":"Price")j");
  CHECK(app.isUntouched());
  for (const QLabel *label : app.window.findChildren<QLabel *>()) CHECK(label->textFormat() == Qt::PlainText);

  press(Qt::Key_Return);
  CHECK(dump(app.document.scene()) == previewed && app.document.undoStack().count() == 1);
  press(Qt::Key_Z, Qt::ControlModifier);
  CHECK(app.isUntouched() && app.canvas.grab().toImage().pixelColor(inCard) == Qt::white);
}

void the_model_hears_of_an_undo_and_only_then() {
  for (const bool undoes : {true, false}) {
    const garzone::Provider model = script({restyle, done, done});
    App app(model);
    ask(app, "Restyle");
    press(Qt::Key_Return);
    if (undoes) press(Qt::Key_Z, Qt::ControlModifier);
    ask(app, "Thanks");
    CHECK((model.requests().find("were not applied") != std::string::npos) == undoes);
  }
}

void escape_stops_a_silent_model_and_discards_a_review() {
  for (const int allowed : {1, 2}) {
    QSemaphore turns(allowed);
    App app(heldBack(script({restyle, done}), turns));
    start("Restyle");
    CHECK(QTest::qWaitFor([&] { return app.button(allowed == 1 ? "Stop" : "Discard") && app.assistant.preview(); },
                          30'000));
    press(Qt::Key_Escape);
    CHECK(QTest::qWaitFor([&] { return app.assistant.state() == Assistant::State::Idle; }));
    CHECK(app.document.undoStack().count() == 0 && dump(app.canvas.shown()) == dump(Scene::sample()));
  }
}

void closing_the_window_ends_a_worker_that_waits_for_the_ui_thread() {
  App app(script({restyle, done}));
  app.assistant.ask("Restyle");
  QThread::msleep(100);
  CHECK(app.isWorking());
}

void what_the_user_does_meanwhile_is_kept_or_is_a_conflict() {
  for (const bool clashes : {false, true}) {
    App app(script({set(card, clashes ? R"({"left": 100})" : R"({"gap": 16})"), done}));
    ask(app, "Change the card");
    QTest::mouseClick(&app.canvas, Qt::LeftButton, {}, {200, 32});
    press(Qt::Key_Right);
    app.button("Accept")->click();
    const Layer &layer = app.document.scene().at(card);
    CHECK(layer.x == 32 && layer.gap == (clashes ? 8 : 16) && app.document.undoStack().count() == (clashes ? 1 : 2));
    if (clashes) CHECK_HAS(app.words(), "changed");
  }
}

void an_overflow_is_found_by_qts_font_metrics() {
  const QString text = "Starter plan for very small teams";
  const garzone::Provider model = script({set(title, toJson(QJsonObject{{"text", text}})), done,
                                          set(title, toJson(QJsonObject{{"text", text}, {"width", "fill"}})), done});
  App app(model);
  ask(app, "Say more");
  const double past = 24 + QFontMetricsF(fontOf(app.document.scene().at(title))).size(0, text).width() - 240;
  const std::string by = QString("by %1px at the right").arg(past, 0, 'f', 0).toStdString();
  CHECK_HAS(app.words(), R"(Title: It sticks out of "2" ("Starter card") )" + by);
  CHECK_HAS(model.requests(), by);

  // Wrapped, it fits, but makes the card so tall that it reaches the next one.
  ask(app, "Wrap it");
  CHECK(app.assistant.problems().size() == 1 && app.assistant.problems().first().toObject()["kind"] == "overlap");
}

void a_raw_colour_is_a_question_whose_candidates_are_buttons() {
  const garzone::Provider model =
      script({set(price, R"({"color": "#d02020"})"), done, set(price, R"({"color": "accent-danger"})"), done});
  App app(model);
  ask(app, "Make the price #d02020");
  CHECK_HAS(app.words(), "#d02020");
  CHECK(!app.button("Accept") && !app.assistant.preview() && app.button("accent-danger"));
  QTest::mouseClick(app.button("accent-danger"), Qt::LeftButton);
  finish(app);
  CHECK_HAS(model.requests(), "Use the token accent-danger for color.");
  press(Qt::Key_Return);
  CHECK(app.document.scene().at(price).ink == "accent-danger" && !app.button("accent-danger"));
}

void the_model_is_told_of_a_locked_layer_and_of_what_the_editor_lacks() {
  const garzone::Provider model =
      script({set(title, R"({"opacity": 0.5})"), set(lockedTitle, R"({"text": "Pro"})"), done});
  App app(model);
  ask(app, "Fade it");
  CHECK_HAS(model.requests(), "has no opacity");
  CHECK_HAS(model.requests(), "the layer is locked");
  CHECK_HAS(app.words(), "locked");
  CHECK(app.isUntouched() && !app.button("Accept"));
}

void new_layers_are_laid_out_and_drawn_for_the_model() {
  Document document;
  Port port(document);
  garzone::Session session(port);
  CHECK_HAS(session.call("insertSubtree", R"({"parentId": "2", "before": "4", "subtree": {
    "type": "frame", "props": {"gap": 4, "alignItems": "center"}, "children": [
      {"type": "ellipse", "props": {"width": 8, "height": 8, "backgroundColor": "accent-success"}},
      {"type": "ellipse", "props": {"width": 16, "height": 16, "backgroundColor": "accent-danger"}}]}})"),
            R"("status":"ok")");
  const std::string change = R"({"edits": )" + session.edits() + "}";
  const QImage picture = QImage::fromData(QByteArray::fromStdString(port.render(change, "14")));
  CHECK(picture.size() == QSize(28, 16));
  CHECK(picture.pixelColor(4, 8) == QColor(0x1a7548) && picture.pixelColor(20, 8) == QColor(0xc0302b));
}

void a_missing_model_is_shown() {
  qunsetenv("GARZONE_MODEL");
  App app;
  ask(app, "Restyle");
  CHECK_HAS(app.words(), "GARZONE_MODEL");
}

} // namespace

int main(int argc, char **argv) {
  QApplication application(argc, argv);
  RUN(its_port_conforms);
  RUN(it_previews_while_the_model_works_and_one_undo_takes_all_back);
  RUN(the_model_hears_of_an_undo_and_only_then);
  RUN(escape_stops_a_silent_model_and_discards_a_review);
  RUN(closing_the_window_ends_a_worker_that_waits_for_the_ui_thread);
  RUN(what_the_user_does_meanwhile_is_kept_or_is_a_conflict);
  RUN(an_overflow_is_found_by_qts_font_metrics);
  RUN(a_raw_colour_is_a_question_whose_candidates_are_buttons);
  RUN(the_model_is_told_of_a_locked_layer_and_of_what_the_editor_lacks);
  RUN(new_layers_are_laid_out_and_drawn_for_the_model);
  RUN(a_missing_model_is_shown);
}
