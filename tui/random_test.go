package tui

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"crfx/examples"
	"crfx/internal/draw"
)

var (
	randomMoves = flag.Int("moves", 200, "the moves of TestRandomKeys on each built-in")
	randomSeed  = flag.Uint64("seed", 1, "its seed")
)

// fumbler does things at random, and lets background work finish late and out of order.
type fumbler struct {
	*user
	*rand.Rand
	waiting []tea.Cmd
	story   []string
}

var (
	fumbledKeys = strings.Fields(`Right Right Right Right Left Up Down Down Enter Enter Enter Esc Esc Tab Tab Home End End PgDn PgUp Space
		Shift+Left Shift+Down Backspace v g a z c e e + - x y b u r s w l ] [ t q n 1 2 3 4 5 6 7 8 9`)
	fumbledValues = strings.Fields("0 1 1 2 3 -1 0.5 -inf 1e9 1e-300 last yes no auto gd sgd iis perceptron newton count baum-welch none Z alpha2 ( 的")
)

func (f *fumbler) any(options []string) string { return options[f.IntN(len(options))] }

func (f *fumbler) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil, tea.QuitMsg:
	case tea.BatchMsg:
		f.waiting = append(f.waiting, msg...)
	default:
		if _, command := f.Update(msg); command != nil {
			f.waiting = append(f.waiting, command)
		}
		if lines := f.frame().lines; len(lines) != f.height || draw.Widest(lines) > f.width {
			f.Fatalf("the screen is not %d×%d:\n%s", f.width, f.height, f.screen())
		}
	}
}

func (f *fumbler) types(story string) {
	f.story = append(f.story, story)
	for _, key := range keysOf(story) {
		f.deliver(key)
	}
}

// setsAnInput changes one of the model's settings, which come last among its inputs, or now and then any input.
func (f *fumbler) setsAnInput() {
	const settings = 14
	inputs := f.model().Inputs
	if inputs.N == 0 || f.top() != nil {
		f.types("Esc")
		return
	}
	k := inputs.N - 1 - f.IntN(min(inputs.N, settings))
	if f.IntN(4) == 0 {
		k = f.IntN(inputs.N)
	}
	id := inputs.At(k)
	if after, err := f.model().Sheet.ResolveInput("after"); err == nil && f.IntN(3) == 0 {
		id = after
	}
	f.story = append(f.story, "<edit "+id.String()+">")
	f.openEditor(id)
	f.types(f.any([]string{"Right Esc", "Left Esc", f.any(fumbledValues) + " Enter"}))
}

func (f *fumbler) moves() {
	switch f.IntN(12) {
	case 0:
		f.deliver(tea.WindowSizeMsg{Width: 1 + f.IntN(1+f.IntN(220)), Height: 1 + f.IntN(1+f.IntN(70))})
	case 1:
		f.deliver(tea.MouseClickMsg{X: f.IntN(f.width), Y: f.IntN(f.height), Button: tea.MouseLeft})
	case 2:
		f.types(f.any(fumbledValues) + " Enter")
	case 3, 4:
		f.setsAnInput()
	default:
		f.types(f.any(fumbledKeys))
	}
	for len(f.waiting) > 0 && f.IntN(4) > 0 {
		k := f.IntN(len(f.waiting))
		command := f.waiting[k]
		f.waiting = slices.Delete(f.waiting, k, k+1)
		f.deliver(command())
	}
}

// For a longer search: go test ./tui -run RandomKeys -moves 3000 -seed 2
func TestRandomKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	names := examples.Names()
	for k, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := &fumbler{user: explore(t, name, names[(k+1)%len(names)]), Rand: rand.New(rand.NewPCG(*randomSeed, uint64(k)))}
			f.style.ASCII = k%3 == 0
			for range *randomMoves {
				f.moves()
				if f.fault != nil {
					t.Fatalf("after %q", f.story[max(0, len(f.story)-30):])
				}
			}
		})
	}
}
