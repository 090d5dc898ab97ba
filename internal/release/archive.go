package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

// file is an entry of an archive. Its mode is stated, since the system that builds it may not keep one.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// stamp dates every entry, so that one commit always gives the same archives.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// pack puts files under a folder, in the kind of archive that the system opens unaided.
func pack(folder, goos string, files []file) (name string, archive []byte, err error) {
	var out bytes.Buffer
	name, write := folder+".tar.gz", writeTar
	if goos == "windows" {
		name, write = folder+".zip", writeZip
	}
	err = write(&out, folder, files)
	return name, out.Bytes(), err
}

func writeTar(w io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: stamp}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
