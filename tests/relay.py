"""A TCP relay on loopback that counts bytes, and can delay them, stall or break."""

import asyncio
import math
import threading
from contextlib import suppress


class Background:
    """An event loop on a thread, for the length of a `with` block."""

    def __enter__(self):
        started = threading.Event()

        async def serve():
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            server = await self.listen()
            self.port = server.sockets[0].getsockname()[1]
            started.set()
            await self._stop.wait()
            server.close()

        self._thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
        self._thread.start()
        assert started.wait(30)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()


class Relay(Background):
    """`cut_after` and `stall_after` count what the server sends on one connection."""

    def __init__(self, target_port, round_trip=0.0):
        self.target_port = target_port
        self.round_trip = round_trip
        self.cut_after = self.stall_after = math.inf
        self.up = self.down = 0

    async def listen(self):
        return await asyncio.start_server(self._serve, "127.0.0.1", 0)

    async def _serve(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
        # On a real link, TCP's own handshake takes a round trip.
        await asyncio.sleep(self.round_trip)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(self._carry(from_client, to_server), self._carry(from_server, to_client, True))
        to_client.close()
        to_server.close()

    async def _carry(self, reader, writer, downward=False):
        loop, carried = asyncio.get_running_loop(), 0

        def deliver(data):
            if not writer.is_closing():
                writer.write(data)

        with suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                if downward:
                    carried += len(data)
                    if carried > self.cut_after:
                        break
                    if carried > self.stall_after:
                        continue
                    self.down += len(data)
                else:
                    self.up += len(data)
                loop.call_later(self.round_trip / 2, deliver, data)
        loop.call_later(self.round_trip / 2, writer.close)
