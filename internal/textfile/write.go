package textfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// File is a file to write.
type File struct {
	Path    string
	Content []byte
}

// Leave is what [Write] may do beyond making new files in folders that exist.
type Leave struct {
	Replace     bool // put other content in a file that has some
	MakeFolders bool
}

// Write is how every file for a user is written: all the files whole, or none. Each is drafted beside
// its place, and the drafts are renamed once all are on disk. A new file follows the umask; an old one
// keeps its permissions and the symbolic links to it. The error is an [fs.PathError] that names the
// file as it was given, and is [fs.ErrExist] if there was no leave to replace it.
func Write(leave Leave, files ...File) error {
	var b batch
	defer b.discard()
	for _, file := range files {
		if err := b.draft(file, leave, len(files) == 1); err != nil {
			return failure(file.Path, err)
		}
	}
	for _, d := range b.drafts {
		if err := d.publish(); err != nil {
			return failure(d.Path, err)
		}
	}
	b = batch{}
	return nil
}

// WriteNew writes a file under its own name or, if that is taken, as name-2, name-3 …. It returns the path.
func WriteNew(file File) (string, error) {
	extension := filepath.Ext(file.Path)
	stem := strings.TrimSuffix(file.Path, extension)
	for k := 2; ; k++ {
		if err := Write(Leave{}, file); !errors.Is(err, fs.ErrExist) {
			return file.Path, err
		}
		file.Path = stem + "-" + strconv.Itoa(k) + extension
	}
}

// Writable returns the error that replacing a file would meet, before long work goes into its content.
func Writable(path string) error {
	var b batch
	defer b.discard()
	return failure(path, b.draft(File{Path: path}, Leave{Replace: true}, false))
}

// failure names the user's path in an error, in place of a draft's or a link's target's.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// batch is what a Write has put on disk so far.
type batch struct {
	drafts  []draft
	folders []string // those that it made, outermost first
}

type draft struct {
	File
	name, target string // both empty for a device or a pipe, which is written to and not swapped out
}

func (d draft) publish() error {
	if d.name == "" {
		return os.WriteFile(d.Path, d.Content, 0o666)
	}
	return os.Rename(d.name, d.target)
}

func (b *batch) discard() {
	for _, d := range b.drafts {
		os.Remove(d.name)
	}
	for _, folder := range slices.Backward(b.folders) {
		os.Remove(folder)
	}
}

// draft writes a file's content under another name. It waits for the disk if the file is alone or
// replaces another; the thousands of new files of a class's exercise are not worth a wait each.
func (b *batch) draft(file File, leave Leave, alone bool) error {
	old, err := os.Stat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case old.IsDir():
		return syscall.EISDIR
	case !old.Mode().IsRegular():
		b.drafts = append(b.drafts, draft{File: file})
		return nil
	case old.Size() > 0 && holds(file, old):
		return nil
	case old.Size() > 0 && !leave.Replace:
		return fs.ErrExist
	case old.Mode().Perm()&0o222 == 0: // renaming would get round its owner's wish
		return fs.ErrPermission
	}
	target := followLinks(file.Path)
	folder, _ := filepath.Split(target)
	if leave.MakeFolders {
		if err := b.makeFolder(filepath.Clean(folder)); err != nil {
			return err
		}
	}
	out, err := os.OpenFile(folder+".crfx-"+rand.Text()[:10], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer out.Close()
	b.drafts = append(b.drafts, draft{file, out.Name(), target})
	if old != nil {
		_ = out.Chmod(old.Mode().Perm()) // a memory stick has no permissions to keep
	}
	if _, err := out.Write(file.Content); err != nil {
		return err
	}
	if alone || old != nil {
		if err := out.Sync(); err != nil {
			return err
		}
	}
	return out.Close()
}

// holds reports whether the file on disk has the content already.
func holds(file File, old fs.FileInfo) bool {
	if old.Size() != int64(len(file.Content)) {
		return false
	}
	content, err := os.ReadFile(file.Path)
	return err == nil && bytes.Equal(content, file.Content)
}

// followLinks returns where a path leads, even if nothing is there yet. Stat has refused a loop by now.
func followLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
		target = folder + target // Join would cancel a .. against a folder that is itself a link
	}
	return followLinks(target)
}

func (b *batch) makeFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
		return err
	}
	if err := b.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	b.folders = append(b.folders, folder)
	return os.Mkdir(folder, 0o777)
}
