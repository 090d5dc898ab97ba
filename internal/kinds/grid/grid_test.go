package grid_test

import (
	"strings"
	"testing"

	"crfx/internal/document"
	"crfx/internal/modeltest"
)

func TestBadPicturesAreRefusedWithTheirCause(t *testing.T) {
	const dot = "kind: grid\npicture: '#'\n"
	for text, want := range map[string]string{
		"kind: grid\npicture:\n  ##.\n  ..#\n": `write "picture: |"`,
		"kind: grid\npicture: |\n  ##.\n  #.":  "row 2 of the picture has 2 pixels",
		"kind: grid\npicture: ['#?']":          `has "?"`,
		dot + "noise: 1.5":                     "m.yaml:3: noise should be a number from 0 to 1",
		dot + "seed: 0.5":                      "m.yaml:3: seed should be a whole number",
		dot + "set: {pixel: [1, 2]}":           "m.yaml:3: a pixel is a row from 1 to 1",
	} {
		if _, err := document.FromText("m.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestLessonsHoldOnOddPictures(t *testing.T) {
	for _, text := range []string{"kind: grid\npicture: '#'", "kind: grid\nsmoothing: -0.5\npicture: ['#..', '.#.']"} {
		model := modeltest.Open(t, text).Model
		modeltest.Derivations(t, model)
		modeltest.Pages(t, model)
	}
}

func TestThePixelIsReadInEitherFormAndWrittenAsAList(t *testing.T) {
	const picture = "kind: grid\npicture: ['#..', '.#.']\n"
	for _, written := range []string{"[2, 3]", "'2,3'", "2 3"} {
		model := modeltest.Open(t, picture+"set: {pixel: "+written+"}").Model
		if got := modeltest.Value(t, model, "pixel", 5); got != "2,3" {
			t.Errorf("%s is read as %s", written, got)
		}
	}
	if text := modeltest.Edited(t, picture, "pixel", "(1, 2)").File.Text; !strings.Contains(text, "pixel: [1,2]") {
		t.Errorf("the file is\n%s", text)
	}
}

func TestClicksAndNudgesAreTaken(t *testing.T) {
	modeltest.ClicksAndNudges(t, modeltest.Edited(t, "denoise"))
}

func BenchmarkNudge(b *testing.B) {
	picture := "kind: grid\nnoise: 0.1\npicture: |\n" + strings.Repeat("  "+strings.Repeat("########........", 2)+"\n", 32)
	for _, lesson := range []string{"icm", "meanfield", "dense"} {
		b.Run("32x32/"+lesson, func(b *testing.B) { modeltest.TimeNudge(b, picture, lesson, "smoothing") })
	}
}
