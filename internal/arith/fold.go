package arith

import (
	"strings"

	"golang.org/x/text/width"

	"crfx/internal/say"
)

// lookalikes are the signs that width folding leaves alone.
var lookalikes = strings.NewReplacer(
	"。",
	".", "｡", ".", "、", ",", "､", ",", "【", "[", "】", "]", "〔", "(", "〕", ")", "−", "-", "–", "-", "—", "-", "‐", "-", "‑", "-",
	"×", "*", "·", "*", "⋅", "*", "∙", "*", "✕", "*", "∗", "*", "÷", "/", "∕", "/", "∞", "inf", "∣", "|",
	"\u00a0", " ", "\u2009", " ", "\u202f", " ", "\u200b", "", "\ufeff", "", "……", "...", "…", "...", "⋯", "...",
)

// Fold rewrites what an input method or a word processor produces as plain
// characters: full-width forms, typographic signs, subscripts, and 10⁻³ as 10^(-3).
func Fold(typed string) string {
	if !strings.ContainsFunc(typed, func(r rune) bool { return r > '~' }) {
		return typed
	}
	var out strings.Builder
	raised := false
	for _, r := range lookalikes.Replace(width.Fold.String(typed)) {
		up, isRaised := say.FromSup(r)
		switch {
		case isRaised && !raised:
			out.WriteString("^(")
		case raised && !isRaised:
			out.WriteByte(')')
		}
		raised = isRaised
		if down, isLowered := say.FromSub(r); isLowered {
			r = down
		} else if isRaised {
			r = up
		}
		out.WriteRune(r)
	}
	if raised {
		out.WriteByte(')')
	}
	return out.String()
}
