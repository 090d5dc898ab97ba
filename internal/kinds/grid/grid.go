// Package grid gives the CRF that cleans a picture its cells and lessons.
package grid

import (
	"math"
	"strings"
	"sync"

	"crfx/crf"
	"crfx/crf/grid"
	"crfx/internal/lesson"
	"crfx/internal/modelfile"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// Limits: the side of a picture, and how many sweeps have cells.
const (
	maxSide   = 128
	maxSweeps = 50
)

// spec is what a file says.
type spec struct {
	file    *modelfile.File
	clean   grid.Picture // the picture before noise was added, if any was
	x       grid.Picture
	numbers map[string]float64 // by key
	pixel   int                // the one whose arithmetic is shown, or −1
	focus   func() int         // that pixel, or one that has something to show
}

// setting is a number at the top of the file.
type setting struct {
	key                       string
	usual, least, most, notch float64
	about                     say.Text
}

var settings = []setting{
	{"smoothing", 1, -1000, 1000, 0.1, say.Text{EN: "the weight of two pixels agreeing", ZH: "平滑权值：两个像素取值相同时的权值"}},
	{"trust", 1, -1000, 1000, 0.1, say.Text{EN: "the weight of a pixel agreeing with what was seen", ZH: "像素与观测一致时的权值"}},
	{"width", 1, 0.1, 1000, 0.1, say.Text{EN: "σ, the reach of the Gaussian edge weights, in pixels", ZH: "高斯边权的宽度 σ，单位是像素"}},
	{"noise", 0, 0, 1, 0.02, say.Text{EN: "the probability with which each pixel is flipped", ZH: "每个像素被翻转的概率"}},
	{"seed", 1, 0, math.MaxInt32, 1, say.Text{EN: "the seed of the noise", ZH: "噪声的随机数种子"}},
}

// model is a picture's worksheet.
type model struct {
	*spec
	crf   grid.Model
	sheet *ws.Sheet
	scope string // what follows @, for the same picture under another smoothing weight
	// The ways to clean the picture.
	icm, meanField, dense *method
}

// Read reads a picture and the weights that are to clean it.
func Read(file *modelfile.File) (*lesson.Model, error) {
	s := &spec{file: file, numbers: map[string]float64{}, pixel: -1}
	keys, inputs := []string{"picture"}, []ws.ID{}
	for _, setting := range settings {
		keys, inputs = append(keys, setting.key), append(inputs, ws.Named(setting.key))
	}
	file.Root().Only(keys...)
	for _, setting := range settings {
		s.numbers[setting.key] = setting.read(file.Get(setting.key))
	}
	if hasBareRows(file.Text) {
		file.Get("picture").Fail("write \"picture: |\" above the rows. Without the |, a row that begins with # is read as a remark.",
			"请在各行之前写 “picture: |”。没有 | 时，以 # 开头的行会被当作注释。")
	}
	if s.x = readPicture(file.Get("picture")); file.Err() != nil {
		return nil, file.Err()
	}
	if s.numbers["noise"] > 0 {
		s.clean, s.x = s.x, s.x.Noisy(s.numbers["noise"], uint64(s.numbers["seed"]))
	}
	if node := file.Setting("pixel"); node.Exists() {
		var err error
		s.pixel, err = s.parsePixel(strings.Join(node.Words(), " "))
		node.Refuse(err)
	}
	if file.Err() != nil {
		return nil, file.Err()
	}
	s.focus = sync.OnceValue(s.findFocus)
	m := s.smoothed("", 1)
	weak, strong := m.variant("weak", 1.0/contrast), m.variant("strong", contrast)
	return &lesson.Model{Sheet: m.sheet, Inputs: ws.Listed(append(inputs, ws.Named("pixel"))...), Lessons: m.lessons(weak, strong)}, nil
}

// contrast is how many times weaker and stronger the smoothing is in the lessons' comparisons.
const contrast = 5

func (s setting) read(node modelfile.Node) float64 {
	switch {
	case !node.Exists():
		return s.usual
	case s.notch == 1:
		return float64(node.Int(int(s.least), int(s.most)))
	}
	x := node.Number().Float64()
	if x < s.least || x > s.most {
		node.Fail("\"{1}\" should be from {2} to {3}", "“{1}” 应当在 {2} 到 {3} 之间", say.S(s.key), say.S(crf.Float(s.least).String()), say.S(crf.Float(s.most).String()))
	}
	return x
}

// smoothed returns the worksheet of the picture with its smoothing weight multiplied.
func (s *spec) smoothed(scope string, times float64) *model {
	m := &model{spec: s, sheet: ws.NewSheet(), scope: scope}
	m.crf, _ = grid.NewModel(s.x, s.numbers["trust"], s.numbers["smoothing"]*times) // reading has checked these
	m.addInputs(times)
	m.addScores()
	m.addMethods()
	return m
}

func (m *model) variant(scope string, times float64) func() *model {
	variant := sync.OnceValue(func() *model { return m.smoothed(scope, times) })
	m.sheet.Scopes = append(m.sheet.Scopes, func(name string) (*ws.Sheet, error) {
		if name != scope {
			return nil, nil
		}
		return variant().sheet, nil
	})
	return variant
}

// noisy reports whether the program added the noise, and so knows the right answer.
func (s *spec) noisy() bool { return s.clean.Pixels != nil }
