package backup

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"os"

	"surtido/migrations"
)

// File is a backup that was whole when it was opened.
type File struct {
	Manifest
	file *os.File
}

// Open reads all of a backup, so that a damaged one is refused before any database is touched.
func Open(ctx context.Context, path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	f := &File{file: file}
	err = f.read(func(table, io.Reader) error { return nil })
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil:
		err = fmt.Errorf("%s is damaged, cut short or not a backup: %w", path, err)
	case f.Schema > migrations.Latest():
		err = fmt.Errorf("%s has schema %d, and this Surtido knows only %d: restore it with a later one", path, f.Schema, migrations.Latest())
	default:
		return f, nil
	}
	_ = f.Close()
	return nil, err
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

func unzip(from io.Reader) (io.Reader, error) {
	zipped, err := gzip.NewReader(from)
	if err == nil && zipped.Name != format {
		err = errors.New("unknown format")
	}
	return zipped, err
}

// read goes through the file from its start to its checksum.
func (f *File) read(each func(table, io.Reader) error) error {
	if _, err := f.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	zipped, err := unzip(f.file)
	if err != nil {
		return err
	}
	content := bufio.NewReaderSize(zipped, 1<<20)
	line, err := content.ReadSlice('\n')
	if err != nil {
		return err
	}
	if err := json.Unmarshal(line, &f.Manifest); err != nil {
		return err
	}
	parts := multipart.NewReader(content, f.Boundary)
	for _, t := range f.Tables {
		part, err := parts.NextRawPart()
		if err != nil {
			return err
		}
		if err := each(t, part); err != nil {
			return err
		}
	}
	// A gzip reader repeats its error, so none is lost in the buffers.
	_, err = io.Copy(io.Discard, zipped)
	return err
}
