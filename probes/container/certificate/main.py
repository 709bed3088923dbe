"""Reports certificates in the repository and the image, and how Dockerfiles install them."""

from codegenie import sdk
from codegenie.delivery.images.x509 import read_certificates
from codegenie_schemas.slices.certificate import CertificateFacts, CertificateFile, ImageCertificates, Installation
from codegenie_schemas.slices.dockerfile import DockerfileFacts


def _files(probe: sdk.Probe) -> list[CertificateFile]:
    files = []
    for file in probe.files:
        with probe.reading(file):
            if file.group or not (contents := read_certificates(file.read())):
                continue
            if contents.damaged:
                probe.warn("parse_error", f"{contents.damaged} of its certificates could not be decoded", file.path)
            if contents.certificates != []:
                files.append(
                    CertificateFile(path=file.path, format=contents.format, certificates=contents.certificates)
                )
    return files


def _installations(probe: sdk.Probe, facts: DockerfileFacts, files: list[CertificateFile]) -> list[Installation]:
    from codegenie.delivery.docker.build_context import Tree
    from probes.container.certificate.installations import installations

    tree, paths = Tree(probe.names), {file.path for file in files}
    return [step for dockerfile in facts.dockerfiles for step in installations(dockerfile, tree, paths)]


def _in_image(probe: sdk.Probe, files: list[CertificateFile]) -> ImageCertificates | None:
    from codegenie.delivery.images.image_layout import image_parts, open_image
    from probes.container.certificate.in_image import image_certificates

    try:
        with open_image(image_parts(probe.files)) as image:
            return image_certificates(image, files)
    except sdk.InputError as error:
        probe.warn(error.code, error.message, error.path)
        return None


def gather(probe: sdk.Probe) -> CertificateFacts | sdk.Skip:
    files, dockerfiles = _files(probe), probe.facts_of("dockerfile", DockerfileFacts)
    image = _in_image(probe, files) if any(file.group == "image" for file in probe.files) else None
    if not (files or dockerfiles or image):
        return sdk.Skip()
    steps = _installations(probe, dockerfiles, files) if dockerfiles else []
    return CertificateFacts(files=files, installations=steps, image=image)


if __name__ == "__main__":
    sdk.run(gather)
