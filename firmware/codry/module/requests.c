// SPDX-License-Identifier: GPL-2.0
#include <linux/file.h>
#include <linux/kfifo.h>
#include <linux/mutex.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "module.h"

static DEFINE_SPINLOCK(lock);
// The driver makes at most some twenty before it awaits one.
static DEFINE_KFIFO(queue, struct codry_request, 128);
static DECLARE_WAIT_QUEUE_HEAD(changed);
static bool is_cut = true, has_answer;
static u32 the_answer;
static struct file *named_buffer;

bool requests_post(const struct codry_request *request)
{
    guard(spinlock_irqsave)(&lock);
    is_cut = is_cut || WARN_ON_ONCE(!kfifo_put(&queue, *request));
    wake_up_all(&changed);
    return !is_cut;
}

// Not killable: the driver could not go on without the answer, and a cut always ends the wait.
bool requests_ask(const struct codry_request *request, struct file *buffer, u32 *answer)
{
    static DEFINE_MUTEX(turn);

    guard(mutex)(&turn);
    scoped_guard(spinlock_irqsave, &lock) {
        has_answer = false;
        named_buffer = buffer;
    }
    if (requests_post(request))
        wait_event_idle(changed, READ_ONCE(has_answer) || READ_ONCE(is_cut));

    guard(spinlock_irqsave)(&lock);
    named_buffer = NULL;
    *answer = has_answer ? the_answer : 0;
    return has_answer;
}

void requests_cut(void)
{
    guard(spinlock_irqsave)(&lock);
    is_cut = true;
    wake_up_all(&changed);
}

void requests_resume(void)
{
    guard(spinlock_irqsave)(&lock);
    kfifo_reset(&queue);
    is_cut = false;
}

int requests_open_buffer(void)
{
    struct file *buffer = NULL;
    int number = get_unused_fd_flags(O_CLOEXEC);

    if (number < 0)
        return number;
    scoped_guard(spinlock_irqsave, &lock)
        buffer = named_buffer ? get_file(named_buffer) : NULL;
    if (!buffer) {
        put_unused_fd(number);
        return -ENOENT;
    }
    fd_install(number, buffer);
    return number;
}

ssize_t requests_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
    struct codry_request request;

    if (size != sizeof(request))
        return -EINVAL;
    if (!kfifo_out_spinlocked(&queue, &request, 1, &lock))
        return -EAGAIN;
    return copy_to_user(to, &request, size) ? -EFAULT : size;
}

ssize_t requests_write(struct file *file, const char __user *from, size_t size, loff_t *position)
{
    u32 answer;

    if (size != sizeof(answer) || copy_from_user(&answer, from, size))
        return -EINVAL;

    guard(spinlock_irqsave)(&lock);
    the_answer = answer;
    has_answer = true;
    wake_up_all(&changed);
    return size;
}

__poll_t requests_poll(struct file *file, struct poll_table_struct *table)
{
    poll_wait(file, &changed, table);
    return kfifo_is_empty(&queue) ? 0 : EPOLLIN;
}
