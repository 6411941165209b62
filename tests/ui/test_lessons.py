from PySide6.QtTest import QTest

import lifelab
from lifelab.lessons.lesson_progress import LessonProgress
from tests.ui.driver import LEFT, wait_until


def go_on(app, steps):
    app.key("Shift+F1")
    for _ in range(steps):
        app.press(app.window.lessons.next)
    return app.window.lessons


def test_the_first_lesson_shows_counts_and_fates_and_survives_going_home(app):
    panel = go_on(app, 0)
    fates = app.frame.neighbours
    assert fates.counts[-fates.area.y - 1, -fates.area.x - 2 :][:5].tolist() == [1, 2, 3, 2, 1]
    app.key("Esc", "Esc")
    assert not panel.visibleRegion().isEmpty()
    app.key("Shift+N")
    assert app.frame.neighbours is None


def test_a_question_about_a_cell_is_not_judged_on_a_board_that_has_run(app):
    panel = go_on(app, 2)
    asked = app.pattern
    app.key("N")
    assert app.pattern == asked
    assert app.frame.generation == 0
    assert "Answer first" in panel.feedback.text()
    app.click((3, 3))
    app.press(panel.choices[0])
    assert "put back" in panel.feedback.text()
    assert app.pattern == asked
    app.press(panel.choices[0])
    assert panel.feedback.text().startswith("Right.")


def test_a_question_about_a_cell_leaves_a_board_that_starts_later_at_its_start(app):
    go_on(app, 2)
    later = lifelab.load("acorn").advance(5)
    app.tab.send(lambda playback: playback.document.edit("Quick load", lambda _: later, restarts=True))
    app.key("N")
    assert app.frame.generation == 5


def test_finds_count_on_any_tab_and_even_if_the_pupil_moves_on(app):
    panel = go_on(app, 11)
    lesson = panel.runner.lesson
    app.key("Ctrl+N")
    app.take("pond")
    app.click((0, 0))
    QTest.mouseClick(panel.act, LEFT)
    app.press(panel.next)
    assert LessonProgress.load().found_in(lesson, 1) == ("xs8_6996",)
    app.menu("lessons.forget")
    app.answer("Start the course afresh")
    assert LessonProgress.load() == LessonProgress()
    assert panel.chooser.currentRow() == 0


def test_neighbour_counts_zoom_in_as_far_as_they_need_even_while_following(app):
    app.open(lifelab.load("glider"), margin=2000).key("T", "Shift+N")
    assert app.frame.camera.sample_size == 16
    assert app.frame.neighbours.counts.max() == 5


def test_a_step_keeps_the_pupils_work_and_the_panel_follows_undo(app):
    panel = go_on(app, 11)
    app.key(*"]" * 20)
    app.click((9, 9))
    made = app.cells
    app.key("Ctrl+Right")
    assert (9, 9) not in app.cells
    assert app.window.workspace.settings.speed == 30
    app.key("Ctrl+Z")
    assert panel.runner.position == 1
    assert app.cells == made
    app.key("Ctrl+Right")
    app.press(panel.back)
    assert app.cells == made
    assert app.tab.is_modified is True
    app.key("Ctrl+Return")
    assert "Found" in panel.feedback.text()
    app.press(panel.again)
    assert app.cells == made - {(9, 9)}


def test_the_last_step_says_so(app):
    panel = go_on(app, 0)
    app.press(panel.heading)
    panel.chooser.setFocus()
    app.key("End", "Return", *["Ctrl+Right"] * 4)
    assert panel.chooser.currentRow() == 6
    assert panel.runner.position == 3
    assert panel.feedback.text().startswith("That was the last step")


def test_a_lesson_hides_the_library_and_the_plot_and_a_restart_says_where_one_was(app, start):
    go_on(app, 1)
    parts = app.window.patterns, app.window.desk.timeline
    assert not any(part.isVisible() for part in parts)
    app.key("Ctrl+N")
    assert app.window.patterns.isVisible()
    (again := start()).window.docks.show_panel("Lessons")
    wait_until(lambda: "You had got to step 2 of “The four rules”" in again.window.lessons.text.text())


def test_feedback_leaves_the_answers_where_they_are_and_stays_with_its_tab(start):
    app = start(size=(1024, 640))
    panel = go_on(app, 2)
    places = [choice.mapTo(panel, choice.rect().center()) for choice in panel.choices]
    for choice in panel.choices[::-1]:
        app.press(choice)
        assert not panel.feedback.visibleRegion().isEmpty()
        assert [each.mapTo(panel, each.rect().center()) for each in panel.choices] == places
    lesson_tab = app.tab
    app.key("Ctrl+N")
    assert not panel.feedback.isVisible()
    assert not panel.choices[0].isVisible()
    app.press(panel.act)
    assert app.tab is lesson_tab
    assert panel.feedback.isVisible()


def test_the_whole_text_of_the_first_steps_shows_in_the_smallest_window(start):
    app = start(size=(1024, 640))
    panel = app.window.lessons
    app.key("Ctrl+5")
    for _ in range(3):
        assert panel.text.visibleRegion().boundingRect().height() == panel.text.height(), panel.text.text()
        app.press(panel.next if panel.runner.has_begun else panel.act)
