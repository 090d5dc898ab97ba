// Package textfile reads users' text files, and writes files without risk of loss.
package textfile

import (
	"cmp"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"crfx/internal/say"
)

// MaxSize is the most bytes that Read and Load accept.
const MaxSize = 32 << 20

// Encoding is how a file spells its text. The zero value is UTF-8. A byte order mark overrides it.
type Encoding struct {
	Name string
	// Codec is nil for UTF-8.
	Codec encoding.Encoding
}

// Encodings lists the usual names, for hints and completion.
var Encodings = []string{"utf-8", "gbk", "gb18030", "big5", "shift_jis", "euc-kr", "latin1", "utf-16"}

// pythonNames gives the web's name for those of Python's that differ, which are spelled here without - and _.
var pythonNames = map[string]string{
	"latin1": "latin1", "latin2": "latin2", "utf8": "utf-8", "utf8sig": "utf-8",
	"utf16": "utf-16", "utf16le": "utf-16le", "utf16be": "utf-16be",
	"cp936": "gbk", "cp950": "big5", "big5hkscs": "big5", "cp932": "shift_jis", "shiftjis": "shift_jis", "eucjp": "euc-jp",
	"cp949": "euc-kr", "euckr": "euc-kr", "koi8r": "koi8-r", "macroman": "macintosh",
}

// ParseEncoding returns the encoding of a name, as the web or Python spells it. No name means UTF-8.
func ParseEncoding(name string) (Encoding, error) {
	bare := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
	codec, err := htmlindex.Get(cmp.Or(pythonNames[bare], strings.ReplaceAll(name, "_", "-"), "utf-8"))
	switch {
	case err != nil || codec == encoding.Replacement:
		return Encoding{}, say.Fail("the encoding {1} is unknown. {2}",
			"不认识编码 {1}。{2}", say.Quote(name), say.Suggest(name, Encodings))
	case codec == unicode.UTF8:
		return Encoding{}, nil
	}
	return Encoding{name, codec}, nil
}

// Load returns the text of a file in UTF-8.
func Load(path string) (string, error) { return Encoding{}.Load(path) }

// Read returns a text in UTF-8. Errors are placed in name.
func Read(name string, r io.Reader) (string, error) { return Encoding{}.Read(name, r) }

// Load returns the text of a file.
func (e Encoding) Load(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return e.Read(path, file)
}

// Read returns a text. Errors are placed in name.
func (e Encoding) Read(name string, r io.Reader) (string, error) {
	decoder := transform.Transformer(transform.Nop)
	if e.Codec != nil {
		decoder = e.Codec.NewDecoder()
	}
	bytes, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(decoder)), MaxSize+1))
	if err != nil {
		return "", err
	}
	if len(bytes) > MaxSize {
		return "", say.At(name, 0, say.Fail("the file is larger than the limit of {1} MB", "文件超过了 {1} MB 的上限", say.N(MaxSize>>20)))
	}
	text, number := string(bytes), 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case e.Codec != nil && strings.ContainsAny(line, "\x00\ufffd"):
			return "", say.At(name, number, say.Fail("this line is not text in the encoding {1}",
				"这一行不是 {1} 编码的文本", say.S(e.Name)))
		case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
			return "", say.At(name, number, ErrNotUTF8)
		}
	}
	return text, nil
}

// ErrNotUTF8 is the cause that Read gives for bytes in some other encoding.
var ErrNotUTF8 = say.Fail("this line is not UTF-8 text; the file may be in GBK or another encoding. Save it as UTF-8.",
	"这一行不是 UTF-8 文本，文件可能是 GBK 或其他编码。请另存为 UTF-8。")
