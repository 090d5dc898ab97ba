package scores

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"crfx/crf"
	"crfx/internal/arith"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// tensor is numbers in nested lists, each list as long as its siblings.
type tensor struct {
	shape  []int
	values []float64
	// inPlace says that each number is a value of its own in the model file, where an edit can rewrite it.
	inPlace bool
}

// nester collects a tensor from brackets and numbers as they come.
type nester struct {
	tensor
	counts []int // the items so far in each open list
	depth  int   // at which numbers stand, once one has been seen
	closed bool
}

var errUneven = say.Fail("the brackets are uneven: numbers and lists stand side by side", "括号不整齐：数和列表出现在了同一层")

func (n *nester) item() error {
	if n.closed {
		return say.Fail("there is more than one table here; put brackets around the rows of one",
			"这里不止一张表；请用一对括号把同一张表的各行括起来")
	}
	if len(n.counts) > 0 {
		n.counts[len(n.counts)-1]++
	}
	return nil
}

func (n *nester) open() error {
	const deepest = 4
	if len(n.counts) == deepest || (n.depth > 0 && len(n.counts) == n.depth) {
		return errUneven
	}
	err := n.item()
	n.counts = append(n.counts, 0)
	if len(n.shape) < len(n.counts) {
		n.shape = append(n.shape, 0)
	}
	return err
}

func (n *nester) close() error {
	last := len(n.counts) - 1
	switch {
	case last < 0:
		return say.Fail("a ] has no [ before it", "有一个 ] 没有对应的 [")
	case n.counts[last] == 0:
		return say.Fail("a list is empty", "有一个列表是空的")
	case n.shape[last] != 0 && n.shape[last] != n.counts[last]:
		return say.Fail("row {1} has {2}, but those before it have {3}", "第 {1} 行有 {2}，而前面各行有 {3} 项",
			say.N(n.row(n.counts[last])), say.Count(n.counts[last], "entry", "entries", "项"), say.N(n.shape[last]))
	}
	n.shape[last], n.counts, n.closed = n.counts[last], n.counts[:last], last == 0
	return nil
}

// row returns the number of the row whose latest entries have just been read.
func (n *nester) row(latest int) int {
	if width := n.shape[len(n.shape)-1]; width > 0 {
		return 1 + (len(n.values)-latest)/width
	}
	return 1
}

func (n *nester) number(x float64) error {
	if n.depth == 0 {
		n.depth = len(n.shape)
	}
	if err := n.item(); err != nil {
		return err
	}
	if len(n.counts) != n.depth {
		return errUneven
	}
	n.values = append(n.values, x)
	return nil
}

// parseScore reads one number as Python prints it, or as a model file may have it.
func parseScore(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.ContainsAny(text, "xX_") {
		var number crf.Wide
		if number, err = arith.Number(strings.Replace(text, ".inf", "inf", 1)); err != nil {
			return 0, err
		}
		x = number.Float64()
	}
	switch {
	case math.IsNaN(x):
		return 0, say.Fail("a score is {1}, so something broke before the CRF layer; look for it in the network",
			"有一个得分是 {1}，说明在 CRF 层之前就出了问题，请检查网络", say.Quote(text))
	case x < -crf.MaxScore: // a mask such as -1e12 or float32's least
		return math.Inf(-1), nil
	case x > crf.MaxScore:
		return 0, say.Fail("{1} is out of range. A score is at most 1e9.", "{1} 超出范围，得分最大为 1e9。", say.Quote(text))
	}
	return x, nil
}

var errShortened = say.Fail(
	"the output was shortened with \"...\", so numbers are missing. "+
		"Print all of it: torch.set_printoptions(profile=\"full\"), or np.set_printoptions(threshold=sys.maxsize).",
	"输出被 “...” 省略了一部分，数不全。请完整打印：torch.set_printoptions(profile=\"full\")，"+
		"或 np.set_printoptions(threshold=sys.maxsize)。")

var (
	// What PyTorch, NumPy, TensorFlow and Paddle print before a table, and after it. A name may lead, as in "emissions =".
	printedBefore = regexp.MustCompile(`^(?s)(Parameter containing:|[\pL_][\pL\pN_. ]*[:=]|[\w.<]+\(|` +
		`<tf\.[^\[]*|Tensor\(shape=\[[^\]]*\][^\[]*|\s)*$`)
	printedAfter = regexp.MustCompile(`^(?s)\s*(,\s*\w+=.*|[)>\s]*)$`)
	typedScalar  = regexp.MustCompile(`np\.\w+\(([^()]*)\)`)
	rowTensor    = regexp.MustCompile(`(?:tensor|array)\((\[[^\[\]]*\])[^()\[\]]*\)`)
	// The prompts of Python and of notebooks, and a shape printed along with the table.
	promptOrShape = regexp.MustCompile(`(?m)^[ \t]*(?:(?:>>>|In \[\d*\]:).*|Out ?\[\d+\]:)|torch\.Size\(\[[^\]]*\]\)`)
	paddleShape   = regexp.MustCompile(`shape=\[[^\]]*\]`)
)

func isSeparator(r rune) bool { return strings.ContainsRune(", \t\r\n;", r) }

// printed reads a table as a program prints it: in brackets, with or without commas, or as bare lines of numbers.
func (n *nester) printed(text string) error {
	n.inPlace = false
	text = arith.Fold(text)
	if slices.ContainsFunc([]string{">>>", "]:", "torch.Size"}, func(sign string) bool { return strings.Contains(text, sign) }) {
		text = promptOrShape.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "[tensor(") || strings.Contains(text, "[array(") { // a list of rows
		text = rowTensor.ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "np.") {
		text = typedScalar.ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "shape=[") {
		text = paddleShape.ReplaceAllString(text, "shape=[]")
	}
	if strings.Contains(text, "...") {
		return errShortened
	}
	first, last := strings.Index(strings.Replace(text, "shape=[]", "shape=()", 1), "["), strings.LastIndex(text, "]")
	switch {
	case first < 0 && last < 0:
		var rows []string
		for line := range strings.Lines(text) {
			if strings.TrimFunc(line, isSeparator) != "" {
				rows = append(rows, "["+line+"]")
			}
		}
		text = strings.Join(rows, "")
		if len(rows) != 1 {
			text = "[" + text + "]"
		}
	case first < 0 || last < first:
		return errUnclosed
	case !printedBefore.MatchString(text[:first]):
		return errStray(text[:first])
	case !printedAfter.MatchString(text[last+1:]):
		return errStray(text[last+1:])
	default:
		text = text[first : last+1]
	}
	return n.bracketed(text)
}

var errUnclosed = say.Fail("a [ is not closed; part of the table may be missing", "有一个 [ 没有闭合，表可能没有粘贴完整")

func errStray(text string) error {
	return say.Fail("{1} is no part of a table of numbers; paste only the table",
		"{1} 不属于数表，请只粘贴表本身", say.Quote(strings.Join(strings.Fields(text), " ")))
}

func (n *nester) bracketed(text string) (err error) {
	outside := len(n.counts)
	for text = strings.TrimLeftFunc(text, isSeparator); text != "" && err == nil; text = strings.TrimLeftFunc(text, isSeparator) {
		size := strings.IndexFunc(text, func(r rune) bool { return r == '[' || r == ']' || isSeparator(r) })
		switch text[0] {
		case '[':
			size, err = 1, n.open()
		case ']':
			size, err = 1, n.close()
		default:
			var x float64
			if x, err = parseScore(text[:size]); err == nil {
				err = n.number(x)
			} else {
				err = say.Fail("row {1}: {2}", "第 {1} 行：{2}", say.N(n.row(0)), say.Explain(err))
			}
		}
		text = text[size:]
	}
	if err == nil && len(n.counts) != outside {
		return errUnclosed
	}
	return err
}

// isRow reports whether a text is several plain numbers with spaces between them, and so no arithmetic.
func isRow(text string) bool {
	fields := strings.Fields(text)
	return len(fields) > 1 && !slices.ContainsFunc(fields, func(field string) bool {
		_, err := strconv.ParseFloat(field, 64)
		return err != nil
	})
}

// listed reads a YAML list. An item may be a row without commas, or a printed tensor.
func (n *nester) listed(node modelfile.Node) {
	node.Refuse(n.open())
	for _, item := range node.List() {
		switch {
		case item.IsList():
			n.listed(item)
		case strings.Contains(item.Text(), "..."):
			item.Refuse(errShortened)
		case strings.Contains(item.Text(), "["):
			item.Refuse(n.printed(item.Text()))
		case strings.Contains(item.Text(), " ") && isRow(item.Text()):
			row := item.Text() + " "
			n.inPlace = false
			if !node.IsFlow() {
				row = "[" + row + "]"
			}
			item.Refuse(n.bracketed(row))
		default:
			x, err := parseScore(item.Text())
			item.Refuse(err)
			item.Refuse(n.number(x))
		}
	}
	node.Refuse(n.close())
}

// size returns the tensor's rows and columns. A batch of one has a third dimension, first or second, which is dropped.
func (t tensor) size() (rows, cols int, err error) {
	last := len(t.shape) - 1
	rows = len(t.values) / t.shape[last]
	if last > 1 && !slices.Contains(t.shape[:last], rows) {
		return 0, 0, say.Fail("this is a batch of shape {1}. Give one sentence: print t[0], or t[:, 0] if the batch comes second.",
			"这是形状为 {1} 的一批数据。请只给一个句子：打印 t[0]；若批次在第二维，则打印 t[:, 0]。", spellShape(t.shape...))
	}
	return rows, t.shape[last], nil
}

func spellShape(shape ...int) say.Text {
	var sizes []say.Text
	for _, size := range shape {
		sizes = append(sizes, say.N(size))
	}
	return say.Join(say.S("×"), sizes...)
}

// keys returns what leads from the table to its k-th number in the file.
func (t tensor) keys(k int) []string {
	keys := make([]string, len(t.shape))
	for depth, size := range slices.Backward(t.shape) {
		keys[depth], k = strconv.Itoa(k%size), k/size
	}
	return keys
}
