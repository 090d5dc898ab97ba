package report

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"crfx/internal/say"
)

// The screen's formulas are turned into TeX sign by sign. Whatever is not known
// to be mathematics is set as text, so a label can never be read as a command.
// Only commands that LaTeX, MathJax and KaTeX share are used.

var (
	// texOperators space themselves.
	texOperators = map[rune]string{
		'=': "=", '+': "+", '-': "-", '−': "-", '/': "/", '<': "<", '>': ">", '|': `\mid`, '×': `\times`, '÷': `\div`, '·': `\cdot`,
		'⊗': `\otimes`, '±': `\pm`, '∝': `\propto`, '≈': `\approx`, '≠': `\neq`, '≤': `\leq`, '≥': `\geq`, '∈': `\in`, '∉': `\notin`, '⊥': `\perp`,
		'→': `\to`, '←': `\leftarrow`, '↔': `\leftrightarrow`, '⇒': `\Rightarrow`, '∪': `\cup`, '∩': `\cap`, '~': `\sim`, '∖': `\setminus`,
		'(': "(", '[': `\lbrack`, '{': `\lbrace`, 'Σ': `\sum`, 'Π': `\prod`,
	}
	texSigns = map[rune]string{
		')': ")", ']': `\rbrack`, '}': `\rbrace`, ',': ",", ';': ";", ':': "{:}", '.': ".", '!': "!", '?': "?", '@': "@", '*': `\ast`,
		'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '\\': `\backslash`, '^': `\hat{\ }`, '`': `\grave{\ }`,
		'…': `\ldots`, '⋯': `\cdots`, '⋮': `\vdots`, '⋱': `\ddots`, '∞': `\infty`, '∂': `\partial`, '∇': `\nabla`, '√': `\surd`, '‖': `\Vert`, '∅': `\emptyset`,
		'Ẽ': `\tilde{E}`, '½': `\tfrac12`, '¼': `\tfrac14`, '′': `{}^{\prime}`, '↑': `\uparrow`, '↓': `\downarrow`, 'φ': `\varphi`, 'ε': `\varepsilon`, 'ρ': `\rho`,
		'●': `\bullet`, '•': `\bullet`, '○': `\circ`, '◦': `\circ`, '✓': `\checkmark`, '✗': `\times`, '★': `\bigstar`, '■': `\blacksquare`, '█': `\blacksquare`,
		'▸': `\blacktriangleright`, '▶': `\blacktriangleright`, '◂': `\blacktriangleleft`, '▲': `\blacktriangle`, '▼': `\blacktriangledown`,
		'─': `\text{–}`, '━': `\text{—}`, '\ufffd': "?",
	}
	texAccents   = map[rune]string{'\u0302': `\hat`, '\u0303': `\tilde`, '\u0304': `\bar`}
	texFunctions = map[string]bool{"exp": true, "ln": true, "log": true, "max": true, "min": true, "argmax": true, "argmin": true}

	numeral = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?:e([+-])0*(\d+))?`)
)

// texSign returns the TeX for a character that is mathematics.
func texSign(r rune) string {
	if sign := texOperators[r] + texSigns[r]; sign != "" || say.Greek[r] == "" {
		return sign
	}
	return `\` + say.Greek[r]
}

func isIndex(r rune) bool {
	_, sub := say.FromSub(r)
	_, sup := say.FromSup(r)
	return sub || sup
}

// isWordy reports whether a character is set as text within a formula.
func isWordy(r rune) bool {
	return r != ' ' && !isIndex(r) && texSign(r) == "" && texAccents[r] == ""
}

// atom is a piece of a formula.
type atom struct {
	tex            string
	operator, text bool
	sub, sup       bool // whether it has them already
	spaced         bool // whether a space stood before it
}

// mathTeX returns a formula as the screen writes it, in TeX.
func mathTeX(formula string) string {
	var atoms []atom
	for spaced := false; formula != ""; {
		r, size := utf8.DecodeRuneInString(formula)
		if len(atoms) == 0 && (isIndex(r) || texAccents[r] != "") {
			atoms = append(atoms, atom{tex: "{}"})
		}
		var last *atom
		if len(atoms) > 0 {
			last = &atoms[len(atoms)-1]
		}
		switch {
		case r == ' ':
		case isIndex(r):
			size = last.index(formula)
		case texAccents[r] != "":
			last.tex = texAccents[r] + "{" + last.tex + "}"
		case r == '*' && !spaced && last != nil && !last.operator && !last.sup && last.tex != ",":
			last.tex, last.sup = last.tex+`^{\ast}`, true
		default:
			var next atom
			next, size = nextAtom(formula, last != nil && (last.tex == "/" || last.tex == `\div`))
			next.spaced = spaced
			atoms = append(atoms, next)
		}
		spaced, formula = r == ' ', formula[size:]
	}
	return joinAtoms(atoms)
}

// index attaches the subscripts or superscripts with which a formula starts, and returns their length.
func (a *atom) index(formula string) (size int) {
	from, mark, has := say.FromSub, "_", &a.sub
	first, _ := utf8.DecodeRuneInString(formula)
	if _, raised := say.FromSup(first); raised {
		from, mark, has = say.FromSup, "^", &a.sup
	}
	plain := ""
	for _, r := range formula {
		letter, ok := from(r)
		if !ok {
			break
		}
		plain, size = plain+string(letter), size+utf8.RuneLen(r)
	}
	if *has {
		a.tex += "{}"
	}
	a.tex, *has = a.tex+mark+"{"+strings.ReplaceAll(plain, "T", `\mathsf{T}`)+"}", true
	return size
}

// nextAtom reads a number, a word or a sign. A divisor in powers of ten gets brackets.
func nextAtom(formula string, isDivisor bool) (next atom, size int) {
	r, size := utf8.DecodeRuneInString(formula)
	if rest, ok := strings.CutPrefix(formula, "-inf"); ok && wordLength(rest) == 0 {
		return atom{tex: `{-\infty}`}, len("-inf")
	}
	if !isWordy(r) {
		return atom{tex: texSign(r), operator: texOperators[r] != ""}, size
	}
	if parts := numeral.FindStringSubmatch(formula); parts != nil && !startsWithLetter(formula[len(parts[0]):]) {
		if next.tex = parts[1]; parts[2] != "" {
			next.tex, next.sup = parts[1]+`{\times}10^{`+strings.Trim(parts[2], "+")+parts[3]+"}", true
			if isDivisor {
				next.tex = "(" + next.tex + ")"
			}
		}
		return next, len(parts[0])
	}
	word := formula[:wordLength(formula)]
	switch {
	case len(word) == 1 && unicode.IsLetter(r):
		return atom{tex: word}, 1
	case texFunctions[word]:
		return atom{tex: `\` + strings.Replace(word, "arg", `arg\`, 1), operator: true}, len(word)
	}
	return atom{tex: `\text{` + word + "}", text: true}, len(word)
}

func startsWithLetter(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r < utf8.RuneSelf && unicode.IsLetter(r)
}

// wordLength returns the length of the word with which s starts. A hyphen inside it is no minus: B-PER.
func wordLength(s string) int {
	for at, r := range s {
		if after, _ := utf8.DecodeRuneInString(s[at+1:]); !isWordy(r) && (r != '-' || at == 0 || !isWordy(after)) {
			return at
		}
	}
	return len(s)
}

func joinAtoms(atoms []atom) string {
	// In y_1 and a&b the letters are a name's, not variables.
	joins := func(k int) bool { return k >= 0 && k < len(atoms) && (atoms[k].tex == `\_` || atoms[k].tex == `\&`) }
	var out strings.Builder
	for k, a := range atoms {
		if len(a.tex) == 1 && startsWithLetter(a.tex) && (joins(k-1) || joins(k+1)) {
			a.tex = `\text{` + a.tex + "}"
		}
		if k > 0 {
			before := atoms[k-1]
			switch closes := strings.HasPrefix(a.tex, ")") || strings.HasPrefix(a.tex, `\rbra`); {
			case a.spaced && !before.operator && (a.tex == "(" || a.tex == `\lbrack`), a.spaced && !before.operator && !a.operator && !closes && (before.text || a.text || before.tex == "," || isDigit(a.tex)):
				out.WriteString(`\ `)
			case a.spaced, before.tex == "<", strings.HasPrefix(before.tex, `\`) && startsWithLetter(a.tex):
				out.WriteString(" ")
			}
		}
		out.WriteString(a.tex)
	}
	return out.String()
}

func isDigit(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }

var (
	// A phrase is cut into stretches between spaces and Chinese; those that look like these are formulas.
	stretch     = regexp.MustCompile(`[^ \p{Han}\x{3000}-\x{303f}\x{ff00}-\x{ffef}“”]+`)
	plainMath   = regexp.MustCompile(`^(?:[ZWMFPbijtwxy]|[yiIP]\*|[it]=\d+|[A-Za-z]\(.*|w·F.*|-inf|-\d[\d.]*|-?\d[\d.]*e[+-]\d+|[=+<>])$`)
	textEscapes = strings.NewReplacer(
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "#", `\#`, "$", `\$`, "%", `\%`, "&", `\&`, "_", `\_`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`,
		"[", "{[}", "]", "{]}", "*", "{*}", "`", `\textasciigrave{}`, "--", "-{}-{}", "<", "{<}", ">", "{>}", ",,", ",{},", "…", `\ldots{}`, "·", `$\cdot$`)
	openingQuote = regexp.MustCompile(`(^|[ (])"`)
)

// textTeX returns a phrase in LaTeX, with the formulas in it set as mathematics.
func textTeX(phrase string) string {
	text := stretch.ReplaceAllStringFunc(phrase, func(piece string) string {
		core := strings.TrimRight(piece, ".,;:?")
		if plainMath.MatchString(core) || strings.ContainsFunc(core, func(r rune) bool { return isIndex(r) || say.Greek[r] != "" || texAccents[r] != "" }) {
			return "$" + mathTeX(core) + "$" + piece[len(core):]
		}
		return plainTeX(piece)
	})
	return openingQuote.ReplaceAllString(text, "$1``")
}

// plainTeX returns text that LaTeX prints as it stands.
func plainTeX(text string) string {
	const longestUnbroken = 24
	var out, run strings.Builder
	flush := func() {
		out.WriteString(textEscapes.Replace(run.String()))
		run.Reset()
	}
	for k, r := range []rune(text) {
		if k > 0 && k%longestUnbroken == 0 {
			flush()
			out.WriteString(`\allowbreak{}`)
		}
		if r < utf8.RuneSelf || r == '…' || r == '·' || isWordy(r) {
			run.WriteRune(r)
			continue
		}
		flush()
		out.WriteString("${" + mathTeX(string(r)) + "}$")
	}
	flush()
	return out.String()
}
