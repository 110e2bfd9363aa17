"""Names results with a language model from the Hugging Face hub, or a folder, on this machine."""

from collections.abc import Sequence

from deixis.core import MissingExtraError, ModelError
from deixis.recipes.naming import EXAMPLES, INSTRUCTION, chat

_BATCH = 16
_MOST_PIECES = 12


class HubNamer:
    """A `Namer` that runs an encoder-decoder such as FLAN-T5, or a chat model."""

    def __init__(self, model: str) -> None:
        try:
            import transformers
        except ModuleNotFoundError as error:
            raise MissingExtraError("large") from error

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._continues = not transformers.AutoConfig.from_pretrained(model).is_encoder_decoder
            kind = "AutoModelForCausalLM" if self._continues else "AutoModelForSeq2SeqLM"
            self._model = getattr(transformers, kind).from_pretrained(model, dtype="float32")
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(model)
        except (OSError, ValueError) as error:
            remedy = "name one on the Hugging Face hub, or its folder"
            raise ModelError(f"cannot load {model!r} as a language model; {remedy}") from error
        self._tokenizer.padding_side = "left" if self._continues else "right"
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token

    def __call__(self, histories: Sequence[str]) -> list[str]:
        names = []
        for start in range(0, len(histories), _BATCH):
            prompts = [self._prompt(steps) for steps in histories[start : start + _BATCH]]
            inputs = self._tokenizer(prompts, return_tensors="pt", padding=True)
            pieces = self._model.generate(**inputs, max_new_tokens=_MOST_PIECES, do_sample=False)
            new = pieces[:, inputs["input_ids"].shape[1] :] if self._continues else pieces
            names += self._tokenizer.batch_decode(new, skip_special_tokens=True)
        return names

    def _prompt(self, steps: str) -> str:
        if self._tokenizer.chat_template:
            template = self._tokenizer.apply_chat_template
            return str(template(chat(steps), tokenize=False, add_generation_prompt=True))
        shown = "".join(f"Steps: {example}\nName: {name}\n" for example, name in EXAMPLES)
        return f"{INSTRUCTION}\n{shown}Steps: {steps}\nName:"
