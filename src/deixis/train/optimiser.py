"""AdamW over float32 master weights, for replicas that compute in a narrower type."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

_WARM_UP = 0.05


def trainable(module: nn.Module) -> list[nn.Parameter]:
    """The weights that training changes."""
    return [weight for weight in module.parameters() if weight.requires_grad]


class Optimiser:
    """Updates a float32 module from gradients that its replicas computed."""

    def __init__(self, module: nn.Module, rate_of: Callable[[str], float]) -> None:
        self._masters = trainable(module)
        self._gradients = [torch.zeros_like(master) for master in self._masters]
        for master, gradient in zip(self._masters, self._gradients, strict=True):
            master.grad = gradient
        groups: dict[float, list[Tensor]] = {}
        for name, weight in module.named_parameters():
            if weight.requires_grad:
                groups.setdefault(rate_of(name), []).append(weight)
        self._rates = list(groups)
        self._adam = torch.optim.AdamW(
            [{"params": group} for group in groups.values()],
            betas=(0.9, 0.98),
            weight_decay=0.02,
            fused=True,
        )

    def step(self, gradients: Sequence[Tensor], progress: float) -> None:
        """Descend, at the rate for a point in the run (0 to 1)."""
        torch._foreach_copy_(self._gradients, list(gradients))
        nn.utils.clip_grad_norm_(self._masters, 1.0, foreach=True)
        for group, rate in zip(self._adam.param_groups, self._rates, strict=True):
            group["lr"] = rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        self._adam.step()

    @torch.no_grad()
    def publish(self, replica: nn.Module) -> None:
        """Copy the master weights into a replica."""
        torch._foreach_copy_([*trainable(replica)], [*self._masters])

    def state(self) -> dict[str, Tensor]:
        """Everything that `restore` needs."""
        state = {f"{index}.master": master.data for index, master in enumerate(self._masters)}
        for index, moments in self._adam.state_dict()["state"].items():
            state |= {f"{index}.adam.{name}": value for name, value in moments.items()}
        return state

    def restore(self, state: dict[str, Tensor]) -> None:
        """Go on from a saved state."""
        moments: dict[int, dict[str, Any]] = {}
        for key, value in state.items():
            index, *path = key.split(".")
            if path == ["master"]:
                self._masters[int(index)].data.copy_(value)
            else:
                moments.setdefault(int(index), {})[path[1]] = value
        self._adam.load_state_dict({**self._adam.state_dict(), "state": moments})
