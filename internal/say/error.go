package say

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Error is something wrong with a user's input, with its place if it has one.
type Error struct {
	File string
	Line int
	Text Text
}

func (e *Error) Error() string { return Explain(e).EN }

// Fail returns an error that says [T](en, zh, args...).
func Fail(en, zh string, args ...Text) error { return &Error{Text: T(en, zh, args...)} }

// At places an error in a file, at a line if that is not 0. A place it already has is kept.
func At(file string, line int, err error) error {
	placed := Error{Text: Explain(err)}
	if own, ok := errors.AsType[*Error](err); ok {
		placed = *own
	}
	if placed.File == "" {
		placed.File = file
	}
	if placed.Line == 0 {
		placed.Line = line
	}
	return &placed
}

// Explain returns what to tell the user about an error: file:line, then the cause.
func Explain(err error) Text {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return T("{1}: {2}", "{1}: {2}", S(path.Path), systemCause(path.Err))
	}
	e, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		return systemCause(err)
	case e.File == "":
		return e.Text
	case e.Line == 0:
		return Join(S(": "), S(e.File), e.Text)
	}
	return Join(S(": "), S(e.File+":"+strconv.Itoa(e.Line)), e.Text)
}

func systemCause(err error) Text {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return T("no such file or folder", "没有这个文件或文件夹")
	case errors.Is(err, fs.ErrPermission):
		return T("permission denied", "没有权限")
	case errors.Is(err, fs.ErrExist):
		return T("it already exists", "已经存在")
	case errors.Is(err, syscall.EISDIR):
		return T("this is a folder, not a file", "这是文件夹，不是文件")
	}
	return S(err.Error())
}

// Suggest returns "Did you mean …?" for the option that typed most resembles,
// and otherwise a sentence that lists the options.
func Suggest(typed string, options []string) Text {
	if closest, ok := Closest(typed, options); ok {
		return T("Did you mean {1}?", "是不是想写 {1}？", S(closest))
	}
	if len(options) == 0 {
		return Text{}
	}
	return T("The choices are {1}.", "可以写 {1}。", List(options))
}

// Closest returns the option that typed is most likely a slip for.
func Closest(typed string, options []string) (closest string, ok bool) {
	const longestName = 80
	length := utf8.RuneCountInString(typed)
	if length > longestName {
		return "", false
	}
	allowed := (length + 1) / 3
	for _, option := range options {
		if d := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(option)); d <= allowed {
			closest, ok, allowed = option, true, d-1
		}
	}
	return closest, ok
}

// Quote returns a user's text in quotation marks, shortened if it is long.
func Quote(typed string) Text {
	const most = 60
	if runes := []rune(typed); len(runes) > most {
		typed = string(runes[:most]) + "…"
	}
	return T(`"{1}"`, "“{1}”", S(typed))
}
