package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"crfx/examples"
	"crfx/internal/draw"
	"crfx/internal/say"
	"crfx/internal/textfile"
	"crfx/tui"
)

func (a *app) playCommand() *cobra.Command {
	return &cobra.Command{
		Use: "play COURSE", Args: takes(1, 1), ValidArgs: examples.Courses(),
		Short: a.t("Give a lecture: a list of models and lessons, run through with a clicker",
			"讲一堂课：按列表依次演示各模型的各课，只用翻页笔即可"),
		Long: a.t("COURSE is a file with one \"MODEL [flags]\" a line, or a built-in: ",
			"COURSE 是每行一个 “MODEL [选项]” 的文件，或内置课程：") +
			strings.Join(examples.Courses(), ", "),
		Example: "  crfx play chapter11\n  crfx examples chapter11 > lecture.txt",
		RunE: func(_ *cobra.Command, args []string) error {
			stops, err := a.readCourse(args[0])
			if err != nil {
				return err
			}
			return a.show(stops)
		},
	}
}

// readCourse opens every model at once, so that a mistake shows before the lecture and not during it.
func (a *app) readCourse(name string) (stops []tui.Stop, err error) {
	var text string
	if name == "-" {
		text, err = textfile.Read("stdin", a.stdin)
	} else {
		text, err = textfile.Load(name)
	}
	if builtIn, ok := examples.Course(name); ok && err != nil {
		text, err = builtIn, nil
	}
	if os.IsNotExist(err) {
		return nil, say.Fail("there is no file or built-in course {1}. {2}",
			"没有名为 {1} 的文件或内置课程。{2}", say.Quote(name), say.Suggest(name, examples.Courses()))
	}
	if err != nil {
		return nil, err
	}
	for k, line := range strings.Split(lineEnds.Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		stop, err := a.readStop(line, filepath.Dir(name))
		if err != nil {
			return nil, &say.Error{File: name, Line: k + 1, Text: say.Explain(err)}
		}
		stops = append(stops, stop)
	}
	if len(stops) == 0 {
		return nil, say.At(name, 0, say.Fail("the course is empty. Write one model a line, as in: 11.3 --lesson viterbi",
			"课程是空的。请每行写一个模型，如：11.3 --lesson viterbi"))
	}
	return stops, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readStop reads one line of a course. Its files are found beside the course.
func (a *app) readStop(line, folder string) (tui.Stop, error) {
	words, err := splitWords(line)
	if err != nil {
		return tui.Stop{}, err
	}
	command := &cobra.Command{Use: "MODEL"}
	command.Flags().SetOutput(io.Discard)
	flags := a.addStopFlags(command.Flags())
	lang := command.Flags().String("lang", "", "")
	digits := command.Flags().Int("digits", 0, "")
	ascii := command.Flags().Bool("ascii", false, "")
	if err := command.Flags().Parse(words); err != nil {
		return tui.Stop{}, flagError(command, err)
	}
	args := command.Flags().Args()
	if len(args) > 1 && args[0] == "crfx" {
		args = args[1:]
	}
	if err := takes(1, 1)(command, args); err != nil {
		return tui.Stop{}, err
	}
	name := args[0]
	if info, err := os.Stat(filepath.Join(folder, name)); err == nil && !info.IsDir() {
		name = filepath.Join(folder, name)
	}
	stop, err := a.stop(name, flags)
	if !slices.Contains(stop.Lessons, stop.Place.Lesson) {
		stop.Lessons = slices.Insert(stop.Lessons, 0, stop.Place.Lesson)
	}
	stop.Restyle = func(style *draw.Style) {
		if *lang != "" {
			style.Lang = language([]string{"--lang", *lang})
		}
		if *digits > 0 {
			style.Digits = min(*digits, mostDigits)
		}
		style.ASCII = style.ASCII || *ascii
	}
	return stop, cmp.Or(err, oneOf("lang", *lang, "en", "zh"))
}

// courseWord is a run of quoted and bare text. Unlike a shell's, it may hold brackets and backslashes, as cells and paths do.
var courseWord = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”|[^\s\x{3000}'"‘“])+|['"‘“]`)

var quotedPart = regexp.MustCompile(`'([^']*)'|"([^"]*)"|‘([^’]*)’|“([^”]*)”`)

func splitWords(line string) (words []string, err error) {
	for _, word := range courseWord.FindAllString(line, -1) {
		if word[0] == '#' {
			break
		}
		if strings.Contains(`'"‘“`, word) {
			return nil, say.Fail("a quotation mark is not closed", "引号没有闭合")
		}
		words = append(words, quotedPart.ReplaceAllString(word, "$1$2$3$4"))
	}
	return words, nil
}
