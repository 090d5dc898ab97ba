package learn

import (
	"cmp"
	"strconv"

	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// steppedUpdates is how many updates a lesson shows one by one, unless "iterations" says otherwise.
const steppedUpdates = 10

// nextToNothing is the work that is done at once rather than in the background.
const nextToNothing = 45_000

// stepped returns how many updates get a step. Where they cost next to nothing they are
// made now, so that a method which finishes early leaves no idle steps.
func (c *course[T]) stepped(workEach int) int {
	const most = 100
	count := min(cmp.Or(c.iterations.Value, steppedUpdates), most)
	if cheap := min(count, nextToNothing/workEach); cheap > 0 && c.reached(cheap) < cheap {
		return c.reached(cheap)
	}
	return count
}

const lessonName = "learn"

func learnLesson(runs []lesson.Run) lesson.Lesson {
	return lesson.Lesson{Name: lessonName, Title: say.T("Learn", "学习"), Runs: runs}
}

// waiting is the step to show while values are being computed.
func waiting(title say.Text) lesson.Step {
	return lesson.Step{Title: title, Pending: true, Says: say.T("Learning…", "正在学习……")}
}

// takeAlong tells how the other lessons get the parameters of an update.
func (c *course[T]) takeAlong() say.Text {
	if c.shown > 0 {
		return say.T("The other lessons now show the model after {1}; set \"after\" to 0 for the file's.",
			"其他各课现在显示的是 {1}之后的模型；把 “after” 设为 0 可回到文件中的模型。", updates(c.shown))
	}
	return say.T("To see a learned model in the other lessons, set \"after\" to an update's number or to \"last\".",
		"想在其他各课中查看学到的模型，把 “after” 设为某次更新的编号或 “last” 即可。")
}

func (c *course[T]) cannotBeginStep(why error) lesson.Step {
	return lesson.Step{
		Figures: []lesson.Figure{c.dataTable(0)}, Knob: c.chosenMethod.ID(),
		Says: say.T("Learning cannot begin.", "无法开始学习。"), Note: say.Explain(why),
	}
}

// updateRun has a step for each update from first to last, which fills the given cells after that update.
// A large model's steps are counted before it has learned, so any past its last update show the end.
func (c *course[T]) updateRun(first, last int, build func(int, lesson.View) lesson.Step, end stepBuilder, fills ...ws.Set) lesson.Run {
	return lesson.Run{
		First: first, Last: last,
		Step: func(k int, v lesson.View) lesson.Step {
			title := say.T("update {1} of {2}", "第 {1} / {2} 次更新", say.N(k), say.N(last))
			switch {
			case !c.trace().Ready(k):
				return waiting(title)
			case c.reached(k) < k:
				return titled(say.T("ended after {1}", "{1}后已结束", updates(c.finalUpdate())), end(v))
			}
			return titled(title, build(k, v))
		},
		Locate: func(id ws.ID) int {
			k, err := strconv.Atoi(id.Scope)
			if err != nil || !id.IsAmong(fills) {
				return first - 1
			}
			return k
		},
	}
}

type stepBuilder = func(lesson.View) lesson.Step

func titled(title say.Text, step lesson.Step) lesson.Step {
	step.Title = title
	return step
}

// cellSets lists lone cells or families as a run's Explaining takes them.
func cellSets[S ws.Set](all []S) (sets []ws.Set) {
	for _, set := range all {
		sets = append(sets, set)
	}
	return sets
}
