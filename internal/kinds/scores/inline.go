package scores

import (
	"slices"
	"strconv"
	"strings"
)

// mostInlined is the most numbers of a table that are copied into a model file when it moves.
const mostInlined = 200_000

// list writes the tensor as YAML with every digit, a row on each line, or returns nothing if it is too large.
func (t tensor) list() string {
	if len(t.values) > mostInlined {
		return ""
	}
	var rows []string
	for row := range slices.Chunk(t.values, t.shape[len(t.shape)-1]) {
		entries := make([]string, len(row))
		for k, score := range row {
			entries[k] = strings.ToLower(strconv.FormatFloat(score, 'g', -1, 64))
		}
		rows = append(rows, "["+strings.Join(entries, ", ")+"]")
	}
	if len(rows) == 1 {
		return "[" + rows[0] + "]"
	}
	return "[\n    " + strings.Join(rows, ",\n    ") + "]"
}
