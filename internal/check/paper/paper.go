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
	Remark string
}

// Answer returns the last of the line's steps.
func (l Line) Answer() string {
	if len(l.Steps) == 0 {
		return ""
	}
	return l.Steps[len(l.Steps)-1]
}

var (
	identity  = regexp.MustCompile(`(?i)^(?:((?:student[ _]?|full )?name|student|姓[\s　]*名|名字|学生)|((?:student[ _]?)?(?:id|no\.?|number)|学[\s　]*号|學號))[\s　]*[:：=＝](.*)$`)
	bullet    = regexp.MustCompile(`^(?:[-*•>]\s+|\d{1,3}[.)]\s+|[0-9０-９]{1,3}[、）．]|[(（][0-9０-９a-z]{1,3}[)）]|[①-⑳])\s*`)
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
		if parts := identity.FindStringSubmatch(row); parts != nil {
			if value := strings.TrimSpace(parts[3]); parts[1] != "" {
				p.Name = value
			} else {
				p.ID = arith.Fold(value)
			}
			continue
		}
		if !strings.ContainsFunc(row, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		number := k + 1
		row, k = continued(row, rows, k)
		for _, statement := range statements(bullet.ReplaceAllString(row, "")) {
			line := parseLine(statement)
			line.Number, line.Remark = number, remark
			p.Lines = append(p.Lines, line)
		}
	}
	return p
}

func cutRemark(row string) (text, remark string) {
	depth, previous := 0, ' '
	for at, r := range outside(row, false) {
		isLabel := depth > 0 && (previous == '(' || previous == ',') // as in alpha2(#)
		if (r == '#' || r == '＃' || strings.HasPrefix(row[at:], "//")) && !isLabel {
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
		case isEquals(r) && comma >= 0 && startsName(strings.TrimLeft(row[comma:at], ",;，；、 \t　")):
			all = append(all, row[start:comma])
			start, comma = at-len(strings.TrimLeft(row[comma:at], ",;，；、")), -1
		case isEquals(r):
			hasEquals, comma = true, -1
		}
	}
	return append(all, row[start:])
}

func startsName(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '\\' }) == 0 && !strings.HasPrefix(text, "e^")
}

func isEquals(r rune) bool { return strings.ContainsRune("=＝≈≃≒∝", r) }

func isColon(r rune) bool { return r == ':' || r == '：' }

func parseLine(statement string) Line {
	statement = latexSigns.Replace(statement)
	steps := split(statement, isEquals)
	line := Line{Cell: steps[0], Proportional: strings.Contains(statement, "∝")}
	if keyed := split(steps[0], isColon); len(keyed) > 1 {
		if line.Cell = last(keyed); len(steps) == 1 || strings.TrimSpace(line.Cell) == "" {
			// Not "Question 1: Z = 2", but a header, or "Z: 2".
			line.Cell, line.Header = keyed[0], !strings.ContainsAny(keyed[0], "(（")
			steps[0] = strings.Join(keyed[1:], ":")
			steps = append([]string{""}, steps...)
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
