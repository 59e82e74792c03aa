package record

import (
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/pooltop/pooltop/internal/base/limits"
)

const (
	// window is how far back the compressor looks. A snapshot is mostly the one before, which gzip could not reach.
	window = 8 << 20
	// frameText is about how much text a frame holds, and so how much a seek has to unpack and skip.
	frameText = 8 << 20
)

// A compressor writes text as Zstandard frames, each of which can be unpacked without those before it.
type compressor struct {
	*zstd.Encoder
	file    io.Writer
	inFrame int // bytes of text
}

func newCompressor(file io.Writer) *compressor {
	encoder, _ := zstd.NewWriter(file, // it refuses only bad options
		zstd.WithEncoderLevel(zstd.SpeedBetterCompression),
		zstd.WithWindowSize(window),
		zstd.WithEncoderConcurrency(1),
	)
	return &compressor{Encoder: encoder, file: file}
}

func (c *compressor) Write(text []byte) (int, error) {
	c.inFrame += len(text)
	return c.Encoder.Write(text)
}

// checkpoint puts all the text so far in the file, where it outlasts the process. It ends a frame that is full.
func (c *compressor) checkpoint() error {
	if c.inFrame < frameText {
		return c.Flush()
	}
	if err := c.Close(); err != nil {
		return err
	}
	// The frame of an idle process can be so small that a reader would take it for a bomb.
	_, err := c.file.Write(padding(c.inFrame / limits.Unpacking.Max))
	c.Reset(c.file)
	c.inFrame = 0
	return err
}

// padding returns a skippable frame of some zeros (RFC 8878, 3.1.2).
func padding(size int) []byte {
	const skippableMagic = 0x184d2a50
	header := binary.LittleEndian.AppendUint32(nil, skippableMagic)
	header = binary.LittleEndian.AppendUint32(header, uint32(size))
	return append(header, make([]byte, size)...)
}
