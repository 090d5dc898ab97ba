package modelfile

import (
	"crypto/sha256"
	"fmt"
	"strconv"
)

// learnedKey holds the checksum by which training knows its own earlier result, which it may replace.
const learnedKey = "learned"

// Signed returns the text with a checksum of itself and of the source that it was learned from.
func (f *File) Signed(source string) (string, error) {
	blank, err := f.With([]string{learnedKey}, "0")
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(source + "\x00" + blank.Text))
	signed, err := blank.With([]string{learnedKey}, strconv.Quote(fmt.Sprintf("%x", sum[:6])))
	if err != nil {
		return "", err
	}
	return signed.Text, nil
}

// IsSigned reports whether a text is just what [File.Signed] gave for a source.
func IsSigned(text, source string) bool {
	file, err := Parse("", text)
	if err != nil {
		return false
	}
	signed, err := file.Signed(source)
	return err == nil && signed == text
}
