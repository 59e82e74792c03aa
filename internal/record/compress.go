package record

import (
	"io"

	"github.com/klauspost/compress/zstd"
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
	err := c.Close()
	c.Reset(c.file)
	c.inFrame = 0
	return err
}
