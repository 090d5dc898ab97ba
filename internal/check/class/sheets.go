package class

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"crfx/internal/say"
)

// feedbackSuffix ends the name of a feedback file.
const feedbackSuffix = ".feedback.txt"

// gather returns the sheets that the names stand for, each once: a folder stands for all the text files under it.
func gather(names []string) (sheets []string, notices []say.Text, err error) {
	seen := map[string]bool{}
	add := func(path string) {
		if !seen[filepath.Clean(path)] {
			sheets, seen[filepath.Clean(path)] = append(sheets, path), true
		}
	}
	for _, name := range names {
		if !isFolder(name) {
			add(name)
			continue
		}
		found, before := false, len(sheets)
		err := fs.WalkDir(os.DirFS(name), ".", func(below string, entry fs.DirEntry, err error) error {
			path := filepath.Join(name, below)
			hidden := below != "." && (strings.HasPrefix(filepath.Base(below), ".") || filepath.Base(below) == "__MACOSX")
			isText := slices.Contains([]string{".txt", ".text", ".md", ""}, strings.ToLower(filepath.Ext(path)))
			switch {
			case err != nil:
				return say.At(path, 0, say.Fail("this folder cannot be read", "无法读取这个文件夹"))
			case entry.IsDir() && (hidden || (below != "." && holdsProblem(path))):
				return fs.SkipDir
			case entry.IsDir(), hidden, isOurs(path):
			case isText && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink):
				found = true
				add(path)
			default:
				notices = append(notices, placed(path, 0, say.T("not marked: a sheet is a .txt file", "未批改：答卷应是 .txt 文件")))
			}
			return nil
		})
		if err == nil && !found {
			err = say.At(name, 0, say.Fail("this folder holds no sheets, which are .txt files", "这个文件夹里没有答卷（.txt 文件）"))
		}
		if err != nil {
			return nil, nil, err
		}
		sortNaturally(sheets[before:])
	}
	return sheets, notices, nil
}

var digits = regexp.MustCompile(`\d+`)

// sortNaturally puts 2.txt before 10.txt.
func sortNaturally(paths []string) {
	keys := make(map[string]string, len(paths))
	for _, path := range paths {
		keys[path] = digits.ReplaceAllStringFunc(path, func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Compare(keys[a], keys[b]) })
}

// isOurs reports whether a file is a paper that was handed out, or feedback, and so no student's work.
func isOurs(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, feedbackSuffix) || strings.HasSuffix(name, modelFile) ||
		(strings.HasPrefix(name, "paper.") && isFile(filepath.Join(filepath.Dir(path), "blank.txt")))
}

// holdsProblem reports whether a folder has an exercise's model and key.
func holdsProblem(folder string) bool {
	return isFile(filepath.Join(folder, modelFile)) && isFile(filepath.Join(folder, keyFile))
}
