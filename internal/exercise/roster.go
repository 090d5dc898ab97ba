package exercise

import (
	"encoding/csv"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"crfx/internal/say"
	"crfx/internal/textfile"
)

// Student is a line of a roster. The ID names the student's folders.
type Student struct{ ID, Name string }

// MaxStudents is the longest roster.
const MaxStudents = 5000

var (
	idHeading = regexp.MustCompile(`^((student|stu|user|sis|sisuser|sislogin)?id(number)?|` +
		`(student|matriculation|matric|roll)(no|number)|username|login|(学生)?[学學考][号號]|学籍号)$`)
	nameHeading = regexp.MustCompile(`^((student|full|first|last|given|family|sur)?name|student|(学生)?姓名|名字|学生|姓|名)$`)
	// A spreadsheet shows a long number as 2.02101E+11, and saves what it shows.
	roundedID   = regexp.MustCompile(`(?i)^\d([.,]\d+)?E\+\d+$`)
	wholeNumber = regexp.MustCompile(`^(\d+)\.0+$`)
	// Windows is the strictest about the names of folders; # would start a remark in a sheet.
	unfitID      = regexp.MustCompile(`(?i)[<>:"/\\|?*#\pC]|^\.|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	canvasNote   = regexp.MustCompile(`(?i)^(points possible|manual posting|muted)$`)
	canvasTester = regexp.MustCompile(`^(Student, Test|Test Student)$`)
	separator    = regexp.MustCompile(`(?i)^"?sep=(.)"?\r?\n`)
)

// row is a roster's line that is not empty.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// LoadRoster reads a list of students as a spreadsheet saves it: a column headed
// id or 学号 and perhaps columns of names, or with no headings an ID and a name on each line.
func LoadRoster(path string, encoding textfile.Encoding) ([]Student, error) {
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, strings.ToLower(filepath.Ext(path))) {
		return nil, say.At(path, 0,
			say.Fail("this is a workbook. Save the roster as \"CSV UTF-8\".", "这是工作簿文件。请把名单另存为 “CSV UTF-8”。"))
	}
	text, err := encoding.Load(path)
	if err != nil {
		return nil, textfile.SuggestFlag(err)
	}
	students, err := readRoster(text)
	if err != nil {
		return nil, say.At(path, 0, err)
	}
	return students, nil
}

func readRoster(text string) (students []Student, err error) {
	rows, err := readRows(text)
	if err != nil {
		return nil, err
	}
	rows, idColumn, nameColumns, err := underHeadings(rows)
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, say.Fail("the roster lists no students", "名单里没有学生")
	case len(rows) > MaxStudents:
		return nil, say.Fail("the roster lists more than {1} students, which is the limit",
			"名单超过了 {1} 名学生的上限", say.N(MaxStudents))
	}
	lines := map[string]int{}
	for _, r := range rows {
		// ="007" and '007 are how a spreadsheet is told to keep the zeros.
		student := Student{ID: width.Fold.String(strings.Trim(r.cell(idColumn), `="'`))}
		student.ID = wholeNumber.ReplaceAllString(student.ID, "$1")
		for _, column := range nameColumns {
			student.Name = strings.TrimSpace(student.Name + " " + say.Safe(r.cell(column)))
		}
		folded := strings.ToLower(student.ID) // some systems' folders ignore case
		if err := checkID(student.ID, lines[folded]); err != nil {
			return nil, say.At("", r.line, err)
		}
		lines[folded], students = r.line, append(students, student)
	}
	return students, nil
}

func checkID(id string, firstLine int) error {
	const longest = 64
	switch {
	case id == "":
		return say.Fail("this student has no ID. Fill it in, or remove the line.", "这名学生没有学号。请补上，或删去这一行。")
	case roundedID.MatchString(id):
		return say.Fail("the spreadsheet has rounded this ID to {1}. Format the column as text, enter the IDs again and save.",
			"电子表格把学号舍入成了 {1}。请把这一列设为文本格式，重新填入学号后再保存。", say.S(id))
	case unfitID.MatchString(id), len(id) > longest:
		return say.Fail("the ID {1} cannot name a folder. Use at most {2} letters, digits, - and _.",
			"学号 {1} 不能用作文件夹名。请只用字母、数字、- 和 _，最多 {2} 个。", say.Quote(id), say.N(longest))
	case firstLine != 0:
		return say.Fail("the ID {1} is given twice (first on line {2})",
			"学号 {1} 出现了两次（第一次在第 {2} 行）", say.Quote(id), say.N(firstLine))
	}
	return nil
}

func readRows(text string) (rows []row, err error) {
	text = norm.NFC.String(strings.NewReplacer("\r\n", "\n", "\r", "\n", "，", ",").Replace(text))
	comma := ','
	for _, other := range "\t;|" {
		lines, most := linesWith(text, other), linesWith(text, comma)
		if lines > most || (other == '\t' && lines > 0 && lines == most) {
			comma = other
		}
	}
	if stated := separator.FindStringSubmatch(text); stated != nil {
		text = "\n" + text[len(stated[0]):]
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = comma, -1, true, comma != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return splitAtSpace(rows), nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		for k, cell := range cells {
			if strings.Contains(cell, "\n") && strings.ContainsRune(cell, comma) && strings.Count(text, `"`)%2 == 1 {
				return nil, say.At("", line, say.Fail("a quotation mark is not closed", "引号没有闭合"))
			}
			cells[k] = strings.Join(strings.FieldsFunc(cell, isInvisible), " ")
		}
		if strings.Join(cells, "") != "" && !strings.HasPrefix(cells[0], "# ") && !strings.HasPrefix(cells[0], "```") {
			rows = append(rows, row{line, cells})
		}
	}
}

// splitAtSpace parts the ID from the name in a list typed as "2024001 Li Lei".
func splitAtSpace(rows []row) []row {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) > 1 }) {
		return rows
	}
	if slices.ContainsFunc(rows, func(r row) bool {
		id, _, spaced := strings.Cut(r.cells[0], " ")
		return spaced && strings.ContainsFunc(id, unicode.IsDigit)
	}) {
		for k, r := range rows {
			rows[k].cells = strings.SplitN(r.cells[0], " ", 2)
		}
	}
	return rows
}

func linesWith(text string, r rune) (count int) {
	for line := range strings.Lines(text) {
		if strings.ContainsRune(line, r) {
			count++
		}
	}
	return count
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// columnsHeaded returns the columns of a row whose text is such a heading.
func columnsHeaded(r row, heading *regexp.Regexp) (columns []int) {
	for k, cell := range r.cells {
		letters := strings.FieldsFunc(strings.ToLower(width.Fold.String(cell)), isNoLetter)
		if heading.MatchString(strings.Join(letters, "")) {
			columns = append(columns, k)
		}
	}
	return columns
}

// withoutCanvasRows drops what a gradebook from Canvas has besides students: the rows about
// its assignments, and the account with which teachers try a course out.
func withoutCanvasRows(rows []row, idColumn int) []row {
	aboutAssignments := func(r row) bool {
		return r.cell(idColumn) == "" && slices.ContainsFunc(r.cells, canvasNote.MatchString)
	}
	if !slices.ContainsFunc(rows, aboutAssignments) {
		return rows
	}
	return slices.DeleteFunc(rows, func(r row) bool { return aboutAssignments(r) || canvasTester.MatchString(r.cell(0)) })
}

// underHeadings returns the students' rows, below any title and headings, and which columns hold what.
func underHeadings(rows []row) (students []row, id int, names []int, err error) {
	for k, r := range rows {
		if ids := columnsHeaded(r, idHeading); len(ids) > 0 {
			repeated := func(other row) bool { return slices.Equal(other.cells, r.cells) }
			below := slices.DeleteFunc(slices.Clone(rows[k+1:]), repeated)
			return withoutCanvasRows(below, ids[0]), ids[0], columnsHeaded(r, nameHeading), nil
		}
	}
	if len(rows) == 0 {
		return nil, 0, nil, nil
	}
	first := rows[0]
	if len(columnsHeaded(first, nameHeading)) > 0 && strings.Join(first.cells[1:], "") == "" {
		return rows[1:], 0, nil, nil // names alone serve as IDs
	}
	numbered := func(r row) bool { return strings.ContainsFunc(r.cell(0), unicode.IsDigit) }
	last := rows[len(rows)-1]
	if len(columnsHeaded(first, nameHeading)) > 0 || (numbered(last) && !numbered(first)) || len(first.cells) < len(last.cells) {
		return nil, 0, nil, say.At("", first.line,
			say.Fail("this looks like a heading, but no column is headed \"id\" or \"学号\". Give the column of IDs one of those headings.",
				"这一行像是表头，但没有哪一列叫 “学号” 或 “id”。请给学号那一列加上这样的表头。"))
	}
	return rows, 0, []int{1}, nil
}
