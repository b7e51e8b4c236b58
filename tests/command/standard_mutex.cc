/* C++'s locks, which reach pthreads through the clock functions. */
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <thread>

int main()
{
    using namespace std::chrono_literals;
    std::mutex mutex;
    std::timed_mutex timed;
    std::recursive_mutex recursive;
    std::shared_timed_mutex shared;
    std::condition_variable changed;
    bool refused = false;
    bool done = false;
    std::scoped_lock held(timed, recursive);
    std::lock_guard again(recursive);
    std::shared_lock reading(shared);
    std::thread other([&] {
        refused = !timed.try_lock_for(1ms) && !recursive.try_lock() && !shared.try_lock_for(1ms);
        std::shared_lock also_reading(shared);
        std::lock_guard guard(mutex);
        done = true;
        changed.notify_one();
    });
    std::unique_lock lock(mutex);
    bool woken = changed.wait_for(lock, 60s, [&] { return done; });
    lock.unlock();
    other.join();
    return woken && refused ? 0 : 1;
}
