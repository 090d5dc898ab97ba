package say

import "testing"

func TestBracesInAnArgumentStayText(t *testing.T) {
	got := T("{1} then {2}", "先 {1} 后 {2}", S("{2}"), Count(1, "path", "paths", "条路径"))
	if want := (Text{EN: "{2} then 1 path", ZH: "先 {2} 后 1 条路径"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASCII(t *testing.T) {
	if got, want := ASCII("α₂ᵀ × Mᵢ₊₁ → 名词 ⎡━▸"), "alpha2^T * M_(i+1) -> 名词 [=>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSafeDisarmsControlCodes(t *testing.T) {
	if got, want := Safe("a\x1b[2J\u009b\u202eb"), "a\ufffd[2J\ufffd\ufffdb"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnErrorKeepsItsFirstPlace(t *testing.T) {
	err := At("outer", 9, At("model.yaml", 3, Fail("bad", "坏")))
	if got := Explain(err).ZH; got != "model.yaml:3: 坏" {
		t.Errorf("got %q", got)
	}
}
