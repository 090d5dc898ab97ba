package chain_test

import (
	"strings"
	"testing"

	"crfx/internal/kinds/chain"
	"crfx/internal/modeltest"
)

func TestAPaperSaysWhatAFeatureIsWorthWhereItFires(t *testing.T) {
	for value, want := range map[string]string{"": "is 1 where", ", value: 2": "is its value"} {
		file := modeltest.Open(t, "labels: [a, b]\nlength: 1\nfeatures: [{name: u, label: a, weight: 1"+value+"}]").File
		if got := chain.HowToRead(file).EN; !strings.Contains(got, want) {
			t.Errorf("with %q: %s", value, got)
		}
	}
}
