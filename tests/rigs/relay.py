"""A network that is slow or that fails, between a browser and a port on this machine."""

import asyncio
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url, delay=0.0):
        self._url, self._port = url, urlsplit(url).port
        self.delay = delay
        """Seconds, each way."""
        self.stalled = False
        self._writers = set()

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)))
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()

    def cut(self):
        """Break every connection."""
        for writer in list(self._writers):
            self._loop.call_soon_threadsafe(writer.transport.abort)

    async def _serve(self, ready):
        self._loop, self._done, self._joins = asyncio.get_running_loop(), asyncio.Event(), set()
        server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.url = self._url.replace(str(self._port), str(server.sockets[0].getsockname()[1]), 1)
        ready.set()
        await self._done.wait()
        server.close()
        self.stalled = False
        self.cut()
        await asyncio.gather(*self._joins)

    async def _join(self, near_reader, near_writer):
        self._joins.add(asyncio.current_task())
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        except ConnectionError:
            near_writer.close()
            return
        self._writers |= {near_writer, far_writer}
        await asyncio.gather(
            self._carry(near_reader, far_writer), self._carry(far_reader, near_writer)
        )

    async def _carry(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while it := await queue.get():
                await asyncio.sleep(it[0] - self._loop.time())
                while self.stalled:
                    await asyncio.sleep(0.01)
                if not writer.is_closing():
                    writer.write(it[1])

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                queue.put_nowait((self._loop.time() + self.delay, data))
        queue.put_nowait(None)
        await delivering
        writer.close()
