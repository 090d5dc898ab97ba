package class

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"crfx/internal/exercise"
	"crfx/internal/say"
	"crfx/internal/textfile"
)

// Feedback writes into a folder a file to return for each sheet. An exercise's model goes
// beside it, since its commands open that. Unless replace is set, nothing is written if a file would change.
func (p Printer) Feedback(c *Class, folder string, replace bool) error {
	p.Width = 80
	files, taken := map[string]string{}, map[string]bool{}
	for _, r := range c.Results {
		name := feedbackName(r)
		for k := 2; taken[strings.ToLower(name)]; k++ { // some systems' names ignore case
			name = feedbackName(r) + "-" + strconv.Itoa(k)
		}
		taken[strings.ToLower(name)] = true
		if r.Err != nil {
			files[name+feedbackSuffix] = p.Plain(say.Explain(r.Err)) + "\n"
			continue
		}
		var model []string
		if r.Problem.Key != "" && r.Problem.Doc.Path != "" {
			model = []string{modelFile}
			if r.Problem.Student != "" {
				model[0] = name + "." + modelFile
			}
			text, err := exercise.ForStudents(r.Problem.Doc.File)
			if err != nil {
				return err
			}
			files[model[0]] = text
		}
		files[name+feedbackSuffix] = p.sheet(r, model)
	}
	return writeAll(folder, files, replace)
}

// feedbackName names a sheet's feedback by its writer's ID, or else by its file, or where all are called alike its folder.
func feedbackName(r *Result) string {
	name := strings.TrimSuffix(filepath.Base(r.Sheet), filepath.Ext(r.Sheet))
	if r.ID != "" {
		name = r.ID
	} else if name == "blank" {
		name = filepath.Base(filepath.Dir(r.Sheet))
	}
	const longest = 60
	safe := []rune(strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, name), "_-"))
	if len(safe) == 0 {
		return "sheet"
	}
	return string(safe[:min(len(safe), longest)])
}

func writeAll(folder string, files map[string]string, replace bool) error {
	if isFile(folder) {
		return say.At(folder, 0, say.Fail("this is a file; feedback goes into a folder", "这是一个文件，而反馈要写入文件夹"))
	}
	var placed []textfile.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		placed = append(placed, textfile.File{Path: filepath.Join(folder, name), Content: []byte(files[name])})
	}
	err := textfile.Write(textfile.Leave{Replace: replace, MakeFolders: true}, placed...)
	if taken, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrExist) {
		return say.At(taken.Path, 0, say.Fail(
			"this file exists and would change, so no feedback was written. Name another folder, or add --force to replace it.",
			"这个文件已经存在且内容会改变，所以没有写入任何反馈。请换一个文件夹，或加上 --force 覆盖它。"))
	}
	return err
}
