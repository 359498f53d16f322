// SPDX-License-Identifier: Apache-2.0
import java.util.Collection;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;
import org.apache.flink.streaming.api.windowing.triggers.Trigger;
import org.apache.flink.streaming.api.windowing.triggers.TriggerResult;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** Flink's tumbling windows, without two costs for each event that a profile shows. */
final class LeanWindows extends TumblingEventTimeWindows {
    private long startMs, endMs;
    private transient Collection<TimeWindow> last;

    LeanWindows(long sizeMs) {
        super(sizeMs, 0, WindowStagger.ALIGNED);
    }

    /** Makes no new window for an event that falls in the last one's. */
    @Override
    public Collection<TimeWindow> assignWindows(
            Object event, long timeMs, WindowAssignerContext context) {
        if (timeMs < startMs || timeMs >= endMs) {
            last = super.assignWindows(event, timeMs, context);
            startMs = last.iterator().next().getStart();
            endMs = last.iterator().next().getEnd();
        }
        return last;
    }

    /** Sets no timer: the operator sets one for the same time, to clear the window. */
    static final class AtTheEnd extends Trigger<Object, TimeWindow> {
        @Override
        public TriggerResult onElement(
                Object event, long timeMs, TimeWindow window, TriggerContext context) {
            return TriggerResult.CONTINUE;
        }

        @Override
        public TriggerResult onEventTime(long timeMs, TimeWindow window, TriggerContext context) {
            return TriggerResult.FIRE;
        }

        @Override
        public TriggerResult onProcessingTime(
                long timeMs, TimeWindow window, TriggerContext context) {
            return TriggerResult.CONTINUE;
        }

        @Override
        public void clear(TimeWindow window, TriggerContext context) {}
    }
}
