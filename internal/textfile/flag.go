package textfile

import (
	"errors"

	"crfx/internal/say"
)

// SuggestFlag adds to ErrNotUTF8 that --encoding would read the file. Other errors stay as they are.
func SuggestFlag(err error) error {
	placed, ok := errors.AsType[*say.Error](err)
	if !ok || placed.Text != say.Explain(ErrNotUTF8) {
		return err
	}
	return say.At(placed.File, placed.Line, say.Fail(
		"this line is not UTF-8 text. Name the file's encoding, as in --encoding gbk, or save it as UTF-8.",
		"这一行不是 UTF-8 文本。请指明文件的编码，如 --encoding gbk，或另存为 UTF-8。"))
}
