package scores

import (
	"encoding/csv"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"crfx/internal/arith"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/textfile"
)

// namesFile reports whether a table is given as a file's name.
func namesFile(text string) bool {
	return !strings.Contains(text, "\n") && slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(text)))
}

// mostHeadings is room for the rows that may stand above the longest table.
const mostHeadings = 100

// record is a row of a CSV file.
type record struct {
	line   int
	fields []string
}

// expected is what is known of a table before it is read. It tells a heading that is all numbers from a row.
type expected struct {
	labels []string // of the columns
	rows   int      // or 0 if any number will do
	// square says that the rows stand for the labels too.
	square bool
}

// readFile reads a table from a file: CSV as a spreadsheet, pandas or NumPy saves it, or a printed tensor.
func readFile(path string, want expected) (tensor, error) {
	text, err := textfile.Load(path)
	if err != nil {
		return tensor{}, err
	}
	t, err := want.parse(text)
	if err != nil {
		return tensor{}, say.At(path, 0, err)
	}
	return t, nil
}

func (want expected) parse(text string) (tensor, error) {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.Contains(line, "[[") || strings.HasPrefix(line, "Parameter containing") || strings.HasPrefix(line, "tensor(") {
		var n nester
		err := n.printed(text)
		return n.tensor, err
	}
	records, err := split(text)
	if err != nil {
		return tensor{}, err
	}
	return want.table(records)
}

// split returns the rows that are not empty. Where semicolons or tabs part the fields, a comma is a decimal point.
func split(text string) (records []record, err error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	lastLine := text[:max(0, strings.LastIndexAny(text, "0123456789"))] // up to the last digit, so that its last line has a number
	lastLine = lastLine[strings.LastIndex(lastLine, "\n")+1:]
	reader.Comma = ' '
	for _, separator := range ",\t;" {
		if strings.ContainsRune(lastLine, separator) {
			reader.Comma = separator
		}
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	for {
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, say.Fail("this is not CSV", "这不是 CSV 文件")
		}
		for k, field := range fields {
			fields[k] = strings.TrimSpace(field)
			if reader.Comma != ',' && isNumber(strings.Replace(fields[k], ",", ".", 1)) {
				fields[k] = strings.Replace(fields[k], ",", ".", 1)
			}
		}
		for len(fields) > 0 && fields[len(fields)-1] == "" {
			fields = fields[:len(fields)-1]
		}
		if line, _ := reader.FieldPos(0); len(fields) > 0 {
			records = append(records, record{line, fields})
		}
		if len(records) > modelfile.MaxPositions+mostHeadings {
			return nil, say.Fail("the file has more than {1} rows, which is the limit",
				"文件超过了 {1} 行的上限", say.N(modelfile.MaxPositions))
		}
	}
}

func isNumber(field string) bool {
	_, err := strconv.ParseFloat(arith.Fold(field), 64)
	return err == nil
}

// order returns where each label stands among the names, or nil if they are not the labels.
func order(names, labels []string) []int {
	places := make([]int, len(labels))
	for y, label := range labels {
		places[y] = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, label) })
		if places[y] < 0 {
			return nil
		}
		if exact := slices.Index(names, label); exact >= 0 {
			places[y] = exact
		}
	}
	return places
}

// counts reports whether the names are 0, 1, 2 …, as pandas heads rows and columns.
func counts(names []string) bool {
	for k, name := range names {
		if name != strconv.Itoa(k) {
			return false
		}
	}
	return true
}

// heading takes what stands above the numbers off the records, and returns its last row.
func (want expected) heading(records []record) (head []string, rest []record, err error) {
	isNumeric := func(field string) bool { // however badly written: such a row must be refused, not skipped
		_, err := arith.Number(field)
		return err == nil || isNumber(field)
	}
	for len(records) > 0 && order(head, want.labels) == nil && !slices.ContainsFunc(records[0].fields, isNumeric) {
		head, records = records[0].fields, records[1:]
		head[0] = strings.TrimPrefix(head[0], "# ") // as NumPy writes a header
	}
	if len(records) == 0 {
		return nil, nil, say.Fail("the file has no numbers", "文件里没有数")
	}
	first := records[0].fields
	names := first[max(0, len(first)-len(want.labels)):]
	mayBeHeading := counts(names) || order(names, want.labels) != nil
	switch {
	case order(head, want.labels) != nil || len(records) == 1 || len(records) == want.rows || !mayBeHeading:
		return head, records, nil
	case want.rows == 0 && isNumber(first[0]):
		return nil, nil, say.At("", records[0].line, say.Fail(
			"this row may be a heading or scores. Give the words as \"x\", so that the rows can be counted, or take the heading out.",
			"这一行既可能是表头，也可能是得分。请用 “x” 给出各个词以便核对行数，或删去表头。"))
	}
	return first, records[1:], nil
}

// table reads the numbers, less any heading and any first column of names. Headings that are the labels put them in order.
func (want expected) table(records []record) (tensor, error) {
	head, records, err := want.heading(records)
	if err != nil {
		return tensor{}, err
	}
	width, firsts := len(records[0].fields), make([]string, len(records))
	for r, row := range records {
		if len(row.fields) != width {
			return tensor{}, say.At("", row.line, say.Fail("this row has {1}, but the first has {2}",
				"这一行有 {1}，而第一行有 {2} 项", say.Count(len(row.fields), "entry", "entries", "项"), say.N(width)))
		}
		firsts[r] = row.fields[0]
	}
	named := width > 1 && (!slices.ContainsFunc(firsts, isNumber) || (width == len(want.labels)+1 && head != nil))
	columns := want.columns(head, width, named)
	if err := want.checkNames(head[max(0, len(head)-len(columns)):]); err != nil && order(head, want.labels) == nil {
		return tensor{}, err
	}
	if err := want.checkNames(firsts); err != nil && want.square && named && order(firsts, want.labels) == nil {
		return tensor{}, err
	}
	if rows := order(firsts, want.labels); want.square && named && len(rows) == len(records) {
		unordered := slices.Clone(records)
		for y, r := range rows {
			records[y] = unordered[r]
		}
	}
	t := tensor{shape: []int{len(records), len(columns)}}
	for _, row := range records {
		for _, c := range columns {
			x, err := parseField(row.fields[c])
			if err != nil {
				return tensor{}, say.At("", row.line, err)
			}
			t.values = append(t.values, x)
		}
	}
	if last := len(records) - 1; want.rows == 0 && named && isTotal(firsts[last], t) {
		return tensor{}, say.At("", records[last].line, say.Fail(
			"this row adds up the others, so it seems to be no word's. Take it out, or give the words as \"x\".",
			"这一行是其他各行的合计，不像是某个词的得分。请删去它，或用 “x” 给出各个词。"))
	}
	return t, nil
}

// checkNames refuses headings of which one is a label in another's place, for a table that they cannot put in order.
func (want expected) checkNames(names []string) error {
	if len(names) != len(want.labels) {
		return nil
	}
	for k, name := range names {
		if y := slices.Index(want.labels, name); y >= 0 && y != k && !isNumber(name) {
			return say.Fail(
				"the heading {1} is not where \"labels\" has it, and the other headings are not all labels. "+
					"Name each of {2}, or take the headings out.",
				"表头 {1} 的位置与 “labels” 不一致，而其余表头又不全是标记。请用 {2} 作表头，或删去表头。",
				say.Quote(name), say.List(want.labels))
		}
	}
	return nil
}

// isTotal reports whether a table's last row, of the given name, is a spreadsheet's sum of those above.
func isTotal(name string, t tensor) bool {
	if !slices.Contains([]string{"total", "totals", "sum", "合计", "总计"}, strings.ToLower(name)) {
		return false
	}
	width := t.shape[1]
	sums, last := make([]float64, width), t.values[len(t.values)-width:]
	for row := range slices.Chunk(t.values[:len(t.values)-width], width) {
		floats.Add(sums, row)
	}
	return floats.EqualApprox(sums, last, 1e-2)
}

// columns returns which fields hold scores: those headed by the labels, in their order, or else all but the rows' names.
func (want expected) columns(head []string, width int, named bool) (columns []int) {
	if unheaded := width - len(head); unheaded == 0 || (unheaded == 1 && named) {
		head = append(make([]string, unheaded), head...)
		columns = order(head, want.labels)
		if columns != nil {
			return columns
		}
	}
	for c := range width {
		if c > 0 || !named {
			columns = append(columns, c)
		}
	}
	return columns
}

// parseField takes only plain numbers: to a spreadsheet (0.9) is negative, and to arithmetic it is not.
func parseField(field string) (float64, error) {
	switch {
	case field == "":
		return 0, say.Fail("an entry is empty", "有一项是空的")
	case !isNumber(field):
		return 0, say.Fail("{1} is not a plain number, such as -0.5, 1e-3 or -inf",
			"{1} 不是普通的数，应写成 -0.5、1e-3 或 -inf 这样的形式", say.Quote(field))
	}
	return parseScore(field)
}
