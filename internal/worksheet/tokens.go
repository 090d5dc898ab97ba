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
			size = strings.IndexFunc(text, func(r rune) bool { return punctuation(r) != 0 })
			if size < 0 {
				size = len(text)
			}
			next.text = text[:size]
		}
		tokens, text = append(tokens, next), text[size:]
	}
	return tokens, nil
}

var (
	errOpenQuote   = say.Fail("a quotation mark is not closed", "引号没有闭合")
	errOpenBracket = say.Fail("a bracket is not closed", "括号没有闭合")
)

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
// It refuses a sign that is no separator, and a word after the brackets that hold the list.
func Words(text string) ([]string, error) {
	tokens, err := tokenize(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	depth := 0
	for _, token := range tokens {
		switch {
		case token.sign == '(':
			depth++
		case token.sign == ')' && depth > 0:
			depth--
		case token.sign == ')', token.sign == '=', token.sign == '|':
			return nil, say.Fail(
				"the sign {1} has no place in a list. Separate with commas or spaces; if it is part of a name, put that in quotes.",
				"列表里不能有符号 {1}。请用逗号或空格分隔；如果它是名字的一部分，请给名字加引号。", say.Quote(token.text))
		case token.sign == 0 && depth == 0 && tokens[0].sign == '(':
			return nil, say.Fail("{1} stands after the list's closing bracket", "{1} 写在了列表的右括号之后", say.Quote(token.text))
		}
	}
	if depth > 0 {
		return nil, errOpenBracket
	}
	return wordsAmong(tokens), nil
}

func wordsAmong(tokens []token) (words []string) {
	for _, token := range tokens {
		if token.sign == 0 {
			words = append(words, token.text)
		}
	}
	return words
}
