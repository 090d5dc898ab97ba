package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"crfx/internal/corpora"
)

type finished struct {
	out                []byte
	seconds, megabytes float64
}

func run(env []string, program string, args ...string) (finished, error) {
	var out, messages bytes.Buffer
	command := exec.Command(program, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), env...), &out, &messages
	began := time.Now()
	if err := command.Run(); err != nil {
		return finished{}, fmt.Errorf("%s: %w\n%s", program, err, &messages)
	}
	return finished{out.Bytes(), time.Since(began).Seconds(), peakMegabytes(command.ProcessState)}, nil
}

// median runs a command five times, or once if it takes seconds, and returns the middle run.
func median(env []string, program string, args ...string) (finished, error) {
	var runs []finished
	for len(runs) == 0 || (len(runs) < 5 && runs[0].seconds < 2) {
		one, err := run(env, program, args...)
		if err != nil {
			return one, err
		}
		runs = append(runs, one)
	}
	slices.SortFunc(runs, func(a, b finished) int { return cmp.Compare(a.seconds, b.seconds) })
	return runs[len(runs)/2], nil
}

func (t *task) trainOurs(crfx, scratch string) error {
	t.model = filepath.Join(scratch, t.name+".crfx")
	for k := range t.ours.Seconds {
		trained, err := median([]string{fmt.Sprint("GOMAXPROCS=", k+1)}, crfx,
			"train", t.train, "--template="+t.template, "--l2=1", "--lang=en", "--force", "-o", t.model)
		if err != nil {
			return err
		}
		t.ours.Seconds[k], t.ours.Megabytes = trained.seconds, max(t.ours.Megabytes, trained.megabytes)
		loss := regexp.MustCompile(`loss is (\d+\.\d+)`).FindSubmatch(trained.out)
		if loss == nil {
			return fmt.Errorf("crfx reported no loss: %s", trained.out)
		}
		t.ours.Loss, err = strconv.ParseFloat(string(loss[1]), 64)
		if err != nil {
			return err
		}
	}
	return nil
}

// copies is how many times the test file is repeated to make a long one, on which start-up hardly counts.
const copies = 10

func (t *task) tagOurs(crfx string) error {
	text, err := os.ReadFile(t.test)
	if err != nil {
		return err
	}
	long := t.model + ".long"
	if err := os.WriteFile(long, bytes.Repeat(append(text, '\n'), copies), 0o600); err != nil {
		return err
	}
	for k, file := range []string{t.test, long} {
		tagged, err := median([]string{"GOMAXPROCS=2"}, crfx, "tag", t.model, file)
		if err != nil {
			return err
		}
		score, err := corpora.Reading{Stdin: bytes.NewReader(tagged.out)}.Score("-")
		if err != nil {
			return err
		}
		t.speeds[k] = float64(score.Tokens) / tagged.seconds
		if file == t.test {
			t.ours.Score = score
		}
	}
	return nil
}
