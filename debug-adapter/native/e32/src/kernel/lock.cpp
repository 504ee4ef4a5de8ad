#include "lock.h"

#include <pthread.h>

namespace e32 {
namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
thread_local int depth;

} // namespace

SystemLock::SystemLock() {
    if (depth++ == 0) pthread_mutex_lock(&mutex);
}

SystemLock::~SystemLock() {
    if (--depth == 0) pthread_mutex_unlock(&mutex);
}

void SystemLock::Sleep(const timespec& aUntil) { pthread_cond_clockwait(&changed, &mutex, CLOCK_MONOTONIC, &aUntil); }

void SystemLock::WakeAll() { pthread_cond_broadcast(&changed); }

void SystemLock::Abandon() {
    if (depth > 0) pthread_mutex_unlock(&mutex);
    depth = 0;
}

} // namespace e32
