// Package paper takes a hand calculation apart as students type it. It knows no model:
// it finds who wrote a sheet, and each line's cell name and values as text.
package paper

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"crfx/internal/arith"
)

// Paper is one sheet.
type Paper struct {
	// Name and ID are the writer's, from the headers.
	Name, ID string
	Lines    []Line
}

// Line is one statement about a cell.
type Line struct {
	Number int
	Cell   string
	// Steps are what stands between the equals signs after the cell. The last is the
	// answer, and is empty if none was given. A line with no equals sign has no steps.
	Steps []string
	// Proportional says that the line has ∝ for an equals sign.
	Proportional bool
	// Header marks a line "key: value", which is an answer only if its key names a cell.
	Header bool
	// Disagrees marks a header that gives another name or ID than an earlier one.
	Disagrees bool
	// Preface is what stands before the cell and a colon, unless it only numbers the question.
	Preface string
	Remark  string
}

// maxWorking bounds how far back a line's working is read.
const maxWorking = 50

// Working returns the steps before the answer.
func (l Line) Working() []string {
	return l.Steps[max(0, len(l.Steps)-1-maxWorking):max(0, len(l.Steps)-1)]
}

// Answer returns the last of the line's steps.
func (l Line) Answer() string {
	if len(l.Steps) == 0 {
		return ""
	}
	return l.Steps[len(l.Steps)-1]
}

// identityKey matches a header's key and its sign: a name's in the first group, an ID's in the second.
const identityKey = `(?:((?:student[ _]?|full )?name|student|姓[\s　]*名|名字|学生)|` +
	`((?:student[ _]?)?(?:id|no\.?|number)|学[\s　]*号|學號))[\s　]*[:：=＝]`

var (
	identity        = regexp.MustCompile(`(?i)^` + identityKey + `(.*)$`)
	furtherIdentity = regexp.MustCompile(`(?i)[\s　,，;；]+(` + identityKey + `)`)
	bullet          = regexp.MustCompile(`^(?:[-*•>]\s+|\d{1,3}[.)]\s+|[0-9０-９]{1,3}[、）．]|[(（][0-9０-９a-z]{1,3}[)）]|[①-⑳])\s*`)
	question        = regexp.MustCompile(`(?i)^(?:q|question|problem|exercise|part|step|answer|第|问题|答案?|解)?` +
		`\s*[\d.一二三四五六七八九十]*\s*(?:[a-z]|\([a-z\d]\)|[题问步])?$`)
	numberRow = regexp.MustCompile(`^[-+(\[|⎡⎢⎣]*\s*(?:[\d.]|e\^|exp|inf)`)
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "")
)

// Parse reads a sheet. It refuses nothing: what is no statement becomes a line without steps.
func Parse(text string) Paper {
	var p Paper
	if strings.Contains(text, "\x1b[") { // a program's coloured output
		text = ansi.Strip(text)
	}
	rows := strings.Split(lineEnds.Replace(text), "\n")
	for k := 0; k < len(rows); k++ {
		row, remark := cutRemark(rows[k])
		if p.identify(k+1, row) {
			continue
		}
		if !strings.ContainsFunc(row, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		number := k + 1
		row, k = continued(row, rows, k)
		for _, further := range rows[number : k+1] {
			_, more := cutRemark(further)
			remark += more
		}
		for _, statement := range statements(bullet.ReplaceAllString(row, "")) {
			line := parseLine(statement)
			line.Number, line.Remark = number, remark
			p.Lines = append(p.Lines, line)
		}
	}
	return p
}

// identify takes the writer's name, ID or both from a row, and reports whether it is such a header.
func (p *Paper) identify(number int, row string) bool {
	parts := identity.FindStringSubmatch(row)
	if parts == nil {
		return false
	}
	key, value, further := parts[1]+parts[2], strings.TrimSpace(parts[3]), ""
	if at := furtherIdentity.FindStringSubmatchIndex(parts[3]); at != nil {
		value, further = strings.TrimSpace(parts[3][:at[0]]), parts[3][at[2]:]
	}
	if strings.IndexFunc(value, isEquals) > 0 || (further != "" && !p.identify(number, further)) { // an answer follows
		return false
	}
	field := &p.Name
	if parts[1] == "" {
		field, value = &p.ID, arith.Fold(value)
	}
	switch {
	case *field == "":
		*field = value
	case value != "" && value != *field:
		p.Lines = append(p.Lines, Line{Number: number, Cell: key, Steps: []string{value}, Disagrees: true})
	}
	return true
}

// division matches the start of a // that programs write between numbers, which begins no remark.
var division = regexp.MustCompile(`^//\s*[\d.]+\s*$`)

func cutRemark(row string) (text, remark string) {
	depth, previous := 0, ' '
	for at, r := range outside(row, false) {
		isLabel := depth > 0 && (previous == '(' || previous == ',') // as in alpha2(#)
		if (r == '#' || r == '＃' || (strings.HasPrefix(row[at:], "//") && !division.MatchString(row[at:]))) && !isLabel {
			return strings.TrimSpace(row[:at]), row[at:]
		}
		depth, previous = depth+nesting(r), r
	}
	return strings.TrimSpace(row), ""
}

// continued joins to row k those that carry it on: further steps, and the rows of a matrix. It returns the last one taken.
func continued(row string, rows []string, k int) (string, int) {
	if len(split(row, isEquals)) < 2 {
		return row, k
	}
	parts, depth := []string{row}, depthAfter(row)
	inRows := strings.TrimSpace(last(split(row, isEquals))) == ""
	for ; k+1 < len(rows); k++ {
		next, _ := cutRemark(rows[k+1])
		steps := split(next, isEquals)
		isStep := len(steps) > 1 && steps[0] == "" && steps[1] != ""
		isRow := len(steps) == 1 && next != "" && (depth > 0 || (inRows && numberRow.MatchString(arith.Fold(next))))
		if !isStep && !isRow {
			break
		}
		parts, depth = append(parts, next), depth+depthAfter(next)
	}
	return strings.Join(parts, "\n"), k
}

func last(parts []string) string { return parts[len(parts)-1] }

// statements splits "δ₂(1) = 2.4, ψ₂(1) = 1" in two.
func statements(row string) (all []string) {
	start, comma, hasEquals := 0, -1, false
	for at, r := range outside(row, true) {
		switch {
		case strings.ContainsRune(",;，；、", r) && hasEquals:
			comma = at
		case isEquals(r) && comma >= 0 && StartsName(strings.TrimLeft(row[comma:at], ",;，；、 \t　")):
			all = append(all, row[start:comma])
			start, comma = at-len(strings.TrimLeft(row[comma:at], ",;，；、")), -1
		case isEquals(r):
			hasEquals, comma = true, -1
		}
	}
	return append(all, row[start:])
}

// StartsName reports whether text begins as a cell's name does, and not as a number.
func StartsName(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '\\' }) == 0 && !strings.HasPrefix(text, "e^")
}

// CutLastWord parts a step at its last space or full stop outside brackets.
func CutLastWord(step string) (before, word string) {
	words := split(step, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("。→⇒", r) })
	return strings.TrimSpace(strings.TrimSuffix(step, last(words))), last(words)
}

func isEquals(r rune) bool { return strings.ContainsRune("=＝≈≃≒∝", r) }

func isColon(r rune) bool { return r == ':' || r == '：' }

func parseLine(statement string) Line {
	statement = latexSigns.Replace(statement)
	steps := split(statement, isEquals)
	line := Line{Cell: steps[0], Proportional: strings.Contains(statement, "∝")}
	if keyed := split(steps[0], isColon); len(keyed) > 1 {
		line.Cell = bullet.ReplaceAllString(strings.TrimSpace(last(keyed)), "")
		if len(steps) == 1 || strings.TrimSpace(line.Cell) == "" {
			// Not "Question 1: Z = 2", but a header, or "Z: 2".
			line.Cell, line.Header = keyed[0], !strings.ContainsAny(keyed[0], "(（")
			steps[0] = strings.Join(keyed[1:], ":")
			steps = append([]string{""}, steps...)
		} else if preface := strings.TrimSpace(strings.Join(keyed[:len(keyed)-1], ":")); !question.MatchString(arith.Fold(preface)) {
			line.Preface = preface
		}
	}
	line.Cell = strings.TrimSpace(line.Cell)
	for _, step := range steps[1:] {
		line.Steps = append(line.Steps, tidy(step))
	}
	return line
}

// Steps splits what somebody typed for a value, such as "1 + 1.4 = 2.4", at its equals signs.
func Steps(typed string) []string { return parseLine("=" + typed).Steps }

var latexSigns = strings.NewReplacer(`\approx`, "≈", `\propto`, "∝", `\times`, "×", `\cdot`, "×", `\left`, "", `\right`, "", `\exp`, "exp",
	`\ln`, "ln", `\max`, "max", `\infty`, "inf", `\%`, "%", "==", "=", "~=", "=", "约等于", "≈")

var fraction = regexp.MustCompile(`\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}`)

// tidy drops the punctuation that ends a sentence, and a blank left to be filled in.
func tidy(step string) string {
	step = strings.TrimSpace(step)
	if trimmed := strings.TrimRight(step, ".。,，;；$ "); trimmed != "" {
		step = trimmed
	}
	if strings.Trim(step, "_?？") == "" {
		return ""
	}
	return fraction.ReplaceAllString(step, "(($1)/($2))")
}
