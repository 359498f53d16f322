// SPDX-License-Identifier: Apache-2.0
import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.AllWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.types.LongValue;

/**
 * The sum of each second's values, in several formulations. Prints "START_MS SUM" for each window.
 *
 * <p>Arguments: the formulation, its parallelism, the feeder's port and the file of events.
 */
public final class WinSum {
    private static final int WINDOW_MS = 1000, KEY_GROUPS = 128;
    private static final TumblingEventTimeWindows WINDOWS =
            TumblingEventTimeWindows.of(Duration.ofMillis(WINDOW_MS));
    /** A key that Flink assigns to the subtask that read the event, and the event's value. */
    private static final TypeInformation<Tuple2<Integer, LongValue>> KEYED_VALUE =
            Types.TUPLE(Types.INT, Types.VALUE(LongValue.class));

    private final StreamExecutionEnvironment job;
    private final int port;
    private final String file;

    private WinSum(int parallelism, int port, String file) {
        var settings = new Configuration();
        for (var name : new String[] {
            "rest.address", "rest.bind-address", "jobmanager.rpc.address", "jobmanager.bind-host",
            "taskmanager.host", "taskmanager.bind-host"
        }) {
            settings.setString(name, "127.0.0.1");
        }
        settings.setString("pipeline.object-reuse", "true");
        settings.setString("pipeline.generic-types", "false"); // an error rather than Kryo
        settings.setString("execution.buffer-timeout.interval", "5 ms");
        // SQL buffers rows in this memory, and is quicker when it fits a cache.
        settings.setString("taskmanager.memory.managed.size", "16 mb");
        job = StreamExecutionEnvironment.createLocalEnvironment(parallelism, settings);
        job.setMaxParallelism(KEY_GROUPS);
        this.port = port;
        this.file = file;
    }

    public static void main(String[] arguments) throws Exception {
        int parallelism = Integer.parseInt(arguments[1]), port = Integer.parseInt(arguments[2]);
        var it = new WinSum(parallelism, port, arguments[3]);
        DataStream<String> lines = switch (arguments[0]) {
            case "window_all" -> total(it.events());
            case "keyed" -> total(it.shuffled().window(WINDOWS).aggregate(new Sum()));
            case "chained" -> total(it.keyedInPlace().window(WINDOWS).aggregate(new Sum()));
            case "tuned" -> total(it.keyedInPlace()
                    .window(new LeanWindows(WINDOW_MS))
                    .trigger(new LeanWindows.AtTheEnd())
                    .aggregate(new Sum()));
            case "sql" -> it.sql();
            case "by_hand" -> total(it.batchSums());
            default -> throw new IllegalArgumentException(arguments[0]);
        };
        lines.print().setParallelism(1);
        it.job.execute();
    }

    private <T> DataStream<T> source(TypeInformation<T> type, BatchSource.Decoder<T> decoder) {
        var source = new BatchSource<>(port, file, decoder);
        return job.fromSource(source, WatermarkStrategy.noWatermarks(), "batches", type);
    }

    /** One reused record for each event, with only the field that the query needs. */
    private DataStream<Tuple2<Integer, LongValue>> events() {
        int parallelism = job.getParallelism();
        return source(KEYED_VALUE, (events, baseMs, subtask, output) -> {
            var record = Tuple2.of(keyOf(subtask, parallelism), new LongValue());
            for (int at = 0; at < events.limit(); at += BatchSource.EVENT_BYTES) {
                record.f1.setValue(events.getInt(at + BatchSource.VALUE_AT));
                output.collect(record, baseMs + Integer.toUnsignedLong(events.getInt(at)));
            }
        });
    }

    private KeyedStream<Tuple2<Integer, LongValue>, Integer> shuffled() {
        return events().keyBy(new Key());
    }

    /** Chains the windows to the source, so that no event is serialised or changes threads. */
    private KeyedStream<Tuple2<Integer, LongValue>, Integer> keyedInPlace() {
        return DataStreamUtils.reinterpretAsKeyedStream(events(), new Key());
    }

    /** Not Flink's windowing: a loop of ours assigns the events, and Flink sees a sum a batch. */
    private DataStream<Tuple2<Integer, LongValue>> batchSums() {
        return source(KEYED_VALUE, (events, baseMs, subtask, output) -> {
            for (int at = 0; at < events.limit(); ) {
                long startMs = Integer.toUnsignedLong(events.getInt(at)) / WINDOW_MS * WINDOW_MS;
                long sum = 0;
                for (; at < events.limit(); at += BatchSource.EVENT_BYTES) {
                    long sinceMs = Integer.toUnsignedLong(events.getInt(at)) - startMs;
                    if (sinceMs < 0 || sinceMs >= WINDOW_MS) break;
                    sum += events.getInt(at + BatchSource.VALUE_AT);
                }
                output.collect(Tuple2.of(0, new LongValue(sum)), baseMs + startMs);
            }
        });
    }

    /** A window table function, which the planner splits into a local and a global sum. */
    private DataStream<String> sql() {
        InternalTypeInfo<RowData> type = InternalTypeInfo.ofFields(new BigIntType(false));
        DataStream<RowData> rows = source(type, (events, baseMs, subtask, output) -> {
            var row = new GenericRowData(1);
            for (int at = 0; at < events.limit(); at += BatchSource.EVENT_BYTES) {
                row.setField(0, (long) events.getInt(at + BatchSource.VALUE_AT));
                output.collect(row, baseMs + Integer.toUnsignedLong(events.getInt(at)));
            }
        });
        var tables = StreamTableEnvironment.create(job);
        tables.getConfig().set("table.local-time-zone", "UTC");
        tables.getConfig().set("table.optimizer.agg-phase-strategy", "TWO_PHASE");
        tables.createTemporaryView("events", rows, Schema.newBuilder()
                .columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                .watermark("rowtime", "SOURCE_WATERMARK()")
                .build());
        var sums = tables.sqlQuery("""
                SELECT CONCAT_WS(' ',
                    CAST(UNIX_TIMESTAMP(CAST(window_start AS STRING)) * 1000 AS STRING),
                    CAST(SUM(f0) AS STRING))
                FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(rowtime), INTERVAL '1' SECOND))
                GROUP BY window_start, window_end""");
        return tables.toDataStream(sums, String.class);
    }

    private static int keyOf(int subtask, int parallelism) {
        return IntStream.iterate(0, key -> key + 1)
                .filter(key -> subtask == KeyGroupRangeAssignment.assignKeyToParallelOperator(
                        key, KEY_GROUPS, parallelism))
                .findFirst()
                .getAsInt();
    }

    private static DataStream<String> total(DataStream<Tuple2<Integer, LongValue>> values) {
        AllWindowFunction<Tuple2<Integer, LongValue>, String, TimeWindow> line =
                (window, sums, output) ->
                        output.collect(window.getStart() + " " + sums.iterator().next().f1);
        return values.windowAll(WINDOWS)
                .aggregate(new Sum(), line, Types.VALUE(LongValue.class), Types.STRING);
    }

    private static final class Key implements KeySelector<Tuple2<Integer, LongValue>, Integer> {
        @Override
        public Integer getKey(Tuple2<Integer, LongValue> record) {
            return record.f0;
        }
    }

    private static final class Sum
            implements AggregateFunction<
                    Tuple2<Integer, LongValue>, LongValue, Tuple2<Integer, LongValue>> {
        @Override
        public LongValue createAccumulator() {
            return new LongValue();
        }

        @Override
        public LongValue add(Tuple2<Integer, LongValue> record, LongValue sum) {
            return merge(sum, record.f1);
        }

        @Override
        public LongValue merge(LongValue sum, LongValue more) {
            sum.setValue(sum.getValue() + more.getValue());
            return sum;
        }

        @Override
        public Tuple2<Integer, LongValue> getResult(LongValue sum) {
            return Tuple2.of(0, sum);
        }
    }
}
