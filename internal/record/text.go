package record

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"sort"

	"github.com/klauspost/compress/zstd"

	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	// maxWindow bounds the memory of unpacking. It allows for a file that was packed again by the zstd command.
	maxWindow = 128 << 20
	// freeText is how much text a file may unpack to before limits.Unpacking applies.
	freeText = 64 << 20
)

var frameMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// A text is the JSON lines of a recording, whether its file is compressed or plain.
type text struct {
	file       *os.File
	compressed bool
	// frames lists those that the first reading has come to.
	frames []frame
}

// A frame is a place in a compressed file from which it can be unpacked.
type frame struct{ fileOffset, textOffset int64 }

func textOf(file *os.File) *text {
	start := make([]byte, len(frameMagic))
	_, _ = file.ReadAt(start, 0) // the first reading meets the same error
	return &text{file: file, compressed: bytes.Equal(start, frameMagic)}
}

// firstReading returns a reader of the whole text. It must come before any call of from.
func (t *text) firstReading() io.Reader {
	if !t.compressed {
		return t.fileFrom(0)
	}
	return &frameReader{text: t, decoder: newDecoder(nil)}
}

// from returns a reader of the text from an offset that the first reading has passed.
func (t *text) from(offset int64) io.Reader {
	if !t.compressed {
		return t.fileFrom(offset)
	}
	firstAfter := sort.Search(len(t.frames), func(i int) bool { return t.frames[i].textOffset > offset })
	start := t.frames[firstAfter-1]
	decoder := newDecoder(bufio.NewReader(t.fileFrom(start.fileOffset)))
	_, _ = io.CopyN(io.Discard, decoder, offset-start.textOffset) // the next Read returns the same error
	return decoder
}

func (t *text) fileFrom(offset int64) *io.SectionReader {
	return io.NewSectionReader(t.file, offset, math.MaxInt64-offset)
}

// newDecoder returns a decoder that starts no goroutine, and so needs no closing.
func newDecoder(packed io.Reader) *zstd.Decoder {
	decoder, _ := zstd.NewReader(packed, // it refuses only bad options
		zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(maxWindow),
	)
	return decoder
}

// A frameReader unpacks a text one frame after another, and lists the frames. It fails with limits.Unpacking.
type frameReader struct {
	*text
	decoder *zstd.Decoder
	// packed is the frame that is being read, or nil between two frames.
	packed *io.SectionReader
	// next is where that frame starts in the file, and how far the text has been read.
	next frame
}

func (r *frameReader) Read(into []byte) (int, error) {
	for {
		if r.packed == nil {
			if err := r.beginFrame(); err != nil {
				return 0, err
			}
		}
		n, err := r.decoder.Read(into)
		r.next.textOffset += int64(n)
		readOfFrame, _ := r.packed.Seek(0, io.SeekCurrent)
		if r.next.textOffset > freeText+(r.next.fileOffset+readOfFrame)*int64(limits.Unpacking.Max) {
			return 0, limits.Unpacking
		}
		if errors.Is(err, io.EOF) {
			r.next.fileOffset += r.packed.Size()
			r.packed = nil
			err = nil
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
}

func (r *frameReader) beginFrame() error {
	size, err := frameSize(bufio.NewReader(r.fileFrom(r.next.fileOffset)))
	if err != nil {
		return err
	}
	r.frames = append(r.frames, r.next)
	r.packed = io.NewSectionReader(r.file, r.next.fileOffset, size)
	return r.decoder.Reset(r.packed)
}

// frameSize returns how many bytes the frame at the start of packed takes, by its blocks' headers (RFC 8878, 3.1.1).
// A frame that was cut short takes more than there are. The error is io.EOF if there is no frame.
func frameSize(packed *bufio.Reader) (int64, error) {
	const blockHeaderSize, checksumSize, repeatedByteBlock = 3, 4, 1
	start, err := packed.Peek(zstd.HeaderMaxSize)
	if len(start) == 0 {
		return 0, err
	}
	var header zstd.Header
	if err := header.Decode(start); err != nil {
		return 0, err
	}
	size := int64(header.HeaderSize)
	if header.Skippable {
		return size + int64(header.SkippableSize), nil
	}
	for skip, last := header.HeaderSize, false; !last; size += int64(blockHeaderSize + skip) {
		_, _ = packed.Discard(skip) // Peek meets the same error
		block, _ := packed.Peek(blockHeaderSize)
		if len(block) < blockHeaderSize {
			return size + blockHeaderSize, nil
		}
		bits := int(block[0]) | int(block[1])<<8 | int(block[2])<<16
		last = bits&1 == 1
		skip = bits >> 3
		if bits>>1&3 == repeatedByteBlock {
			skip = 1
		}
		_, _ = packed.Discard(blockHeaderSize)
	}
	if header.HasCheckSum {
		size += checksumSize
	}
	return size, nil
}
