// SPDX-License-Identifier: Apache-2.0
import java.io.EOFException;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Batches of events, from one loopback connection for each subtask.
 *
 * <p>A batch's header is four little-endian longs: its bytes, what to add to its times, the
 * watermark that follows it, and its place in the file of events. The events come after the header,
 * or, if the place is not negative, are read where they lie in the mapped file.
 */
final class BatchSource<T> implements Source<T, SourceSplit, Void> {
    static final int EVENT_BYTES = 12, VALUE_AT = 8;

    /** Turns a batch into records. */
    interface Decoder<T> extends Serializable {
        void emit(ByteBuffer events, long baseMs, int subtask, SourceOutput<T> output);
    }

    private final int port;
    private final String file;
    private final Decoder<T> decoder;

    BatchSource(int port, String file, Decoder<T> decoder) {
        this.port = port;
        this.file = file;
        this.decoder = decoder;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<T, SourceSplit> createReader(SourceReaderContext context)
            throws IOException {
        return new Reader(context.getIndexOfSubtask());
    }

    /** Reads in the task's own thread, which spares a hand-over. No checkpoint waits for it. */
    private final class Reader implements SourceReader<T, SourceSplit> {
        private final int subtask;
        private final SocketChannel socket;
        private final ByteBuffer mapped;
        private final ByteBuffer header = ByteBuffer.allocateDirect(32);
        private ByteBuffer received = ByteBuffer.allocateDirect(0);

        Reader(int subtask) throws IOException {
            this.subtask = subtask;
            try (var events = FileChannel.open(Path.of(file))) {
                mapped = events.map(FileChannel.MapMode.READ_ONLY, 0, events.size());
            }
            header.order(ByteOrder.LITTLE_ENDIAN);
            socket = SocketChannel.open(new InetSocketAddress("127.0.0.1", port));
        }

        private boolean fill(ByteBuffer buffer) throws IOException {
            while (buffer.hasRemaining()) {
                if (socket.read(buffer) < 0) return false;
            }
            buffer.flip();
            return true;
        }

        @Override
        public InputStatus pollNext(ReaderOutput<T> output) throws IOException {
            if (!fill(header.clear())) return InputStatus.END_OF_INPUT;
            int bytes = (int) header.getLong();
            long baseMs = header.getLong(), watermarkMs = header.getLong();
            long place = header.getLong();
            if (place < 0) {
                if (received.capacity() < bytes) received = ByteBuffer.allocateDirect(bytes);
                if (!fill(received.clear().limit(bytes))) throw new EOFException();
            }
            ByteBuffer events = place < 0 ? received : mapped.slice((int) place, bytes);
            decoder.emit(events.order(ByteOrder.LITTLE_ENDIAN), baseMs, subtask, output);
            output.emitWatermark(new Watermark(watermarkMs));
            return InputStatus.MORE_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }

        @Override public void start() {}
        @Override public List<SourceSplit> snapshotState(long checkpoint) { return List.of(); }
        @Override public void addSplits(List<SourceSplit> splits) {}
        @Override public void notifyNoMoreSplits() {}
    }

    // There are no splits to hand out, and so none to save.

    @Override
    public SplitEnumerator<SourceSplit, Void> createEnumerator(
            SplitEnumeratorContext<SourceSplit> context) {
        return new SplitEnumerator<>() {
            @Override public void start() {}
            @Override public void handleSplitRequest(int subtask, String host) {}
            @Override public void addSplitsBack(List<SourceSplit> splits, int subtask) {}
            @Override public void addReader(int subtask) {}
            @Override public Void snapshotState(long checkpoint) { return null; }
            @Override public void close() {}
        };
    }

    @Override
    public SplitEnumerator<SourceSplit, Void> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, Void saved) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return new Nothing<>();
    }

    @Override
    public SimpleVersionedSerializer<Void> getEnumeratorCheckpointSerializer() {
        return new Nothing<>();
    }

    private static final class Nothing<S> implements SimpleVersionedSerializer<S> {
        @Override public int getVersion() { return 1; }
        @Override public byte[] serialize(S state) { return new byte[0]; }
        @Override public S deserialize(int version, byte[] bytes) { return null; }
    }
}
