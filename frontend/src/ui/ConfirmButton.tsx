// SPDX-License-Identifier: Apache-2.0
import { Button, type ButtonProps, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { ActionButton } from "./buttons";
import { ErrorNotice } from "./Notice";

type Props = Pick<ButtonProps, "size" | "fz" | "h"> & {
  label: string;
  question: string;
  consequence: string;
  whyNot?: string;
  action: () => Promise<unknown>;
};

/** For what cannot be undone. */
export function ConfirmButton({ label, question, consequence, whyNot, action, ...look }: Props) {
  const [asking, { open, close }] = useDisclosure();
  const doing = useMutation({ mutationFn: action, onSuccess: close });
  return (
    <>
      <ActionButton {...look} variant="default" whyNot={whyNot} onClick={open}>
        {label}
      </ActionButton>
      <Modal
        opened={asking}
        onClose={close}
        onExitTransitionEnd={doing.reset}
        title={question}
        withCloseButton={false}
      >
        <Stack>
          <Text>{consequence}</Text>
          <ErrorNotice error={doing.error} />
          <Group justify="flex-end" gap={8}>
            <Button variant="default" onClick={close}>
              Keep it
            </Button>
            <Button color="red.9" loading={doing.isPending} onClick={() => doing.mutate()}>
              {label}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
