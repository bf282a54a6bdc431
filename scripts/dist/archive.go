package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// packedAt is the time of every packed file, in seconds since 1970, so that the same files give the same archive.
const packedAt = 1_000_000_000

// file is a member of a package. Its name has forward slashes.
type file struct {
	name       string
	data       []byte
	executable bool
}

// readFiles names each file without its folder.
func readFiles(paths ...string) ([]file, error) {
	var files []file
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: filepath.Base(path), data: data})
	}
	return files, nil
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func (f file) writeInto(dir string) error {
	path := filepath.Join(dir, f.name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, f.data, f.mode())
}

// writeArchive puts the files in one folder of a .zip, or of a gzipped tar under any other name.
func writeArchive(path, folder string, files []file) error {
	write := writeTar
	if filepath.Ext(path) == ".zip" {
		write = writeZip
	}
	var archive bytes.Buffer
	if err := write(&archive, folder, files); err != nil {
		return err
	}
	return os.WriteFile(path, archive.Bytes(), 0o666)
}

func writeTar(to io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: time.Unix(packedAt, 0)}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(to io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(to)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: time.Unix(packedAt, 0).UTC()}
		header.SetMode(f.mode())
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
