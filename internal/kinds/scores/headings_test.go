package scores

import (
	"slices"
	"strings"
	"testing"
)

func TestHeadingsThatCannotBeFollowedAreRefused(t *testing.T) {
	want := expected{labels: []string{"B", "I", "O"}, rows: 3, square: true}
	for _, text := range []string{"I,B,Out\n1,2,3\n4,5,6\n7,8,9", ",B,I,O\nI,1,2,3\nB,4,5,6\nOut,7,8,9"} {
		if _, err := want.parse(text); err == nil || !strings.Contains(err.Error(), `the heading "I"`) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	if table, err := want.parse("B,I,Out\n1,2,3\n4,5,6\n7,8,9"); err != nil || !slices.Equal(table.values[:3], []float64{1, 2, 3}) {
		t.Errorf("headings in the labels' order give %v, %v", table.values, err)
	}
}
