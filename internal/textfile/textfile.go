// Package textfile reads users' small text files and writes files without risk of loss.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"crfx/internal/say"
)

// MaxSize is the most bytes that Read and Load accept.
const MaxSize = 32 << 20

// Load reads the named file as [Read] does.
func Load(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Read(path, file)
}

// Read returns the text of UTF-8, or of UTF-16 with a byte order mark. Errors are placed in name.
func Read(name string, r io.Reader) (string, error) {
	bytes, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if err != nil {
		return "", err
	}
	if len(bytes) > MaxSize {
		return "", say.At(name, 0, say.Fail("the file is larger than the limit of {1} MB", "文件超过了 {1} MB 的上限", say.N(MaxSize>>20)))
	}
	text, number := string(bytes), 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", say.At(name, number, say.Fail(
				"this line is not UTF-8 text; the file may be in GBK or another encoding. Save it as UTF-8.",
				"这一行不是 UTF-8 文本，文件可能是 GBK 或其他编码。请另存为 UTF-8。"))
		}
	}
	return text, nil
}

// Write is [Replace] if the user has agreed to overwrite, and otherwise [Create].
func Write(path string, content []byte, overwrite bool) error {
	if overwrite {
		return Replace(path, content)
	}
	return Create(path, content)
}

// Create writes a new file, and fails with [fs.ErrExist] rather than replace one.
func Create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// Replace writes a file whole or not at all, keeping an older one's permissions and any link to it.
func Replace(path string, content []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() { // a device or a pipe must be written to, not swapped out
			return os.WriteFile(path, content, mode)
		}
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft, err := draftFor(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func draftFor(path string) (*os.File, error) {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return nil, &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	return draft, nil
}

// CanReplace returns the error that [Replace] would meet, before long work goes into the content.
func CanReplace(path string) error {
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return &fs.PathError{Op: "write", Path: path, Err: syscall.EISDIR}
		}
		if !info.Mode().IsRegular() {
			return nil
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft, err := draftFor(path)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}
