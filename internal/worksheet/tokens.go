package worksheet

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"crfx/internal/say"
)

// token is a sign, or with sign 0 a word.
type token struct {
	sign rune
	text string
}

func tokenize(text string) ([]token, error) {
	var tokens []token
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		next := token{sign: punctuation(r), text: text[:size]}
		switch closer := closingQuote(r); {
		case r == '"':
			quoted, err := strconv.QuotedPrefix(text)
			if err != nil {
				return nil, errOpenQuote
			}
			next.text, _ = strconv.Unquote(quoted)
			size = len(quoted)
		case closer != 0 && strings.ContainsRune(text[size:], closer):
			next.text, _, _ = strings.Cut(text[size:], string(closer))
			size += len(next.text) + utf8.RuneLen(closer)
		case next.sign == 0:
			if size = strings.IndexFunc(text, func(r rune) bool { return punctuation(r) != 0 }); size < 0 {
				size = len(text)
			}
			next.text = text[:size]
		}
		tokens, text = append(tokens, next), text[size:]
	}
	return tokens, nil
}

var errOpenQuote = say.Fail("a quotation mark is not closed", "引号没有闭合")

// punctuation returns the sign that r is within a cell's name, or 0. A space separates as a comma does.
func punctuation(r rune) rune {
	switch r {
	case '(', '（', '[', '【':
		return '('
	case ')', '）', ']', '】':
		return ')'
	case ',', '，', '、', '→':
		return ','
	case ';', '；':
		return ';'
	case '|', '｜', '∣':
		return '|'
	case '=', '＝':
		return '='
	}
	if unicode.IsSpace(r) {
		return ','
	}
	return 0
}

func closingQuote(r rune) rune {
	switch r {
	case '"', '\'':
		return r
	case '“':
		return '”'
	case '‘':
		return '’'
	}
	return 0
}

// Words splits a typed list of labels, such as "(1, 2, 1)" or "B I O", honouring quotation marks.
func Words(text string) ([]string, error) {
	tokens, err := tokenize(text)
	var words []string
	for _, token := range tokens {
		if token.sign == 0 {
			words = append(words, token.text)
		}
	}
	return words, err
}
